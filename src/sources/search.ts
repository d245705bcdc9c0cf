/** A series as a search shows it. */
export interface FoundSeries {
  url: string;
  title: string;
  otherTitles?: string[];
  coverUrl?: string | null;
  latestChapter?: number | null;
  year?: number | null;
  /** Its id at MyAnimeList. */
  malId?: string | null;
  /** The source knows that it has no chapter in the language that was asked for. */
  lacksLanguage?: boolean;
}

export interface SearchRequest {
  title: string;
  /** The domain's `site_url`, if it has one. */
  siteUrl: string | null;
  /** One of the domain's registered series, or else `siteUrl`. */
  seriesUrl: string;
  /** The domain's `source` setting. */
  choice: string;
  language: string;
  /** The `next` of the page before. Absent for the first page. */
  page?: string;
  signal: AbortSignal;
}

export interface SearchPage {
  /** In the site's own order. */
  series: FoundSeries[];
  /** How to ask for more. Null if there are none. */
  next: string | null;
}
