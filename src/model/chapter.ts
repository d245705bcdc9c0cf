/** Which chapter something is about. A library holds each once, and each has at most one unfinished task. */
export interface ChapterIdentity {
  mangaId: string;
  chapterNumber: number;
}

/** One upload of a chapter. A source may list several: in other languages, by other groups, or made again. */
export interface Release {
  url: string;
  groups: string[];
  language: string | null;
  releasedAt: string | null;
}

/** One place from which a chapter can be fetched. */
export interface Candidate extends Release {
  seriesUrl: string;
  title: string | null;
  /** As the source names it, if it does. */
  volume?: string;
}
