import type { LibraryContents } from '../../library/library.js';
import type { Notice } from '../../model/notice.js';
import type { SeriesDetails } from '../../sources/source.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import type { Review } from '../store/review.entity.js';
import type { ChapterRules } from './chapter-rules.js';
import type { Entry } from './entries.js';

/** What a scan saw. */
export interface Findings {
  /** The first source's entries, then each fallback's. */
  entries: Entry[];
  /** What each source that answered says of the series, by its URL. */
  details?: ReadonlyMap<string, SeriesDetails | null>;
  /** The sources whose lists are as the last scan found them, by their URLs. These need not say more. */
  unchanged?: ReadonlySet<string>;
  /** Fresh counts for the entries that were too short, by their URLs. */
  pageCounts?: ReadonlyMap<string, number>;
  /** One for each source that did not answer. */
  sourceFailures: Notice[];
  /** What the sources that did answer had to say beyond single chapters. */
  sourceNotices?: Notice[];
  library: LibraryContents;
  /** When the library was asked. */
  listedAt: string;
}

/** What was known before the scan. */
export interface PlanContext {
  rules: ChapterRules;
  records: readonly ChapterRecord[];
  storedNumber: (number: number) => number;
  /** The series' own address. The first that answered, unless given. */
  firstUrl?: string;
  /** What the series has been called, its title first. */
  names?: readonly string[];
  /** A source has given it a title, in this scan or before. */
  isTitledBySource?: boolean;
  /** How many entries each trusted source listed, by its URL. */
  entryCounts?: Readonly<Record<string, number>>;
  reviews?: readonly Review[];
  /** The library can renumber and replace what we wrote. */
  keepsBooks?: boolean;
}
