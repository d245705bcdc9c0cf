/** One entry of a site's latest updates. It is only a hint to scan a series. */
export interface Update {
  /** A series' page, or one of its chapters. */
  url: string;
  /** Differs for each release at that address, and is the same in every read: a chapter's id or name, or a time. */
  mark?: string | null;
  /** Helps to find the series, if the address does not name it. */
  title?: string | null;
  /** Set if it concerns only the series that are read in this language. */
  language?: string | null;
}

export interface UpdatesRequest {
  /** One of the domain's registered series, which shows where the site keeps them. */
  seriesUrl: string;
  /** The domain's `source` setting. */
  choice: string;
  /** Those in which the domain's series are read. */
  languages: string[];
  /** The `next` of the page before. Absent for the first page. */
  page?: string;
  /** The first page's `state`, from the last read that was completed. */
  state?: unknown;
  signal: AbortSignal;
}

export interface UpdatesPage {
  /** Newest first. */
  updates: Update[];
  /** How to ask for older ones. Null if there are none. */
  next: string | null;
  /** Stored as JSON, and given back at the next read: validators, say, or a time. */
  state?: unknown;
  /**
   * Together, the pages hold all that has happened since `state`, so they are read to the end, and none is good news.
   * Otherwise they are read back to an update that was seen before, and an empty first page is a fault.
   */
  isWindow?: boolean;
}

/** The answer to a conditional request, when nothing has changed. */
export function unchangedSince(state: unknown): UpdatesPage {
  return { updates: [], next: null, state, isWindow: true };
}
