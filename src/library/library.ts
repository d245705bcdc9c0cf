import type { VolumeContents } from '../chapter-numbers/volume-contents.js';
import type { Service } from '../common/service-error.js';
import { PUBLISHING } from '../limits/hold.entity.js';
import type { Notice } from '../model/notice.js';
import type { Archive, SeriesDetails } from '../sources/source.js';
import type { Release } from '../model/chapter.js';

/** What a library is told about a series. */
export interface LibrarySeries {
  mangaId: string;
  url: string;
  title: string;
  language: string;
  /** The operator's `folder` option. */
  folder: string | null;
  details: SeriesDetails | null;
}

export interface NewChapter extends Release {
  /** The `progress` of an earlier `stage` that a pause kept from being committed. */
  staged?: unknown;
  number: number;
  title: string | null;
  /** As the source names it, if it does. */
  volume?: string;
  /** Whether a copy that the library holds is to make way for this one. */
  replaces: boolean;
}

export interface LibraryChapter {
  number: number;
  /** The library's own name for it: an id, or a file name. */ id: string;
  /** Where it was fetched from, if the library knows. It tells its entry again when our records are gone. */
  url?: string | null;
}

/** One book of several chapters. */
export interface LibraryVolume extends VolumeContents {
  id: string;
}

export interface LibraryContents {
  /** A number that the library holds twice is here twice. */
  chapters: LibraryChapter[];
  volumes?: LibraryVolume[];
  notices: Notice[];
}

/** A chapter that we published from `url`, and that is to have another number. */
export interface Move {
  url: string;
  from: number;
  to: number;
  /** As the source names it, for the file's new name. */
  volume?: string;
}

/** A chapter that is ready to appear, and that readers cannot see yet. */
export interface StagedChapter {
  /**
   * Makes it appear, and gives its id. It takes no signal, since its outcome must be learnt.
   * Not safe to repeat: unless the error says `hadNoEffect`, check with `find` first.
   */
  commit(): Promise<string>;
  /** Lets `stage` go on from here after a pause: it gets this back as `staged`. It is stored as JSON. */
  progress?: unknown;
  /** Clears away what `stage` left, whether or not it was committed. Never fails. */
  discard(): Promise<void>;
}

/** A global module that provides a `Library` under this token replaces the built-in ones. */
export const CUSTOM_LIBRARY = Symbol('custom library');

/** Where chapters go. Methods throw `ServiceError` for a service's failure. */
export abstract class Library {
  /** Stored with the database, so that a start with another kind can be refused. */
  abstract readonly kind: string;
  /** What each step passes through. A hold on any of them makes that step wait. */
  abstract readonly services: Record<'read' | 'stage' | 'commit', Service[]>;
  /** True if the library knows a series by an id that the operator must give. */
  readonly needsMangaId: boolean = false;
  /** True if the uploader's batch calls publish to it. */
  readonly takesBatches: boolean = false;
  /** True if its chapters are files in `LIBRARY_PATH`, which can be verified and replaced. */
  readonly keepsBooks: boolean = false;

  /** The number under which a chapter is kept here. */
  storedNumber(number: number): number {
    return number;
  }

  /**
   * Never a partial list, because whatever is left out would be published again.
   * With `tentative`, nothing is stored about the series.
   */
  abstract listChapters(series: LibrarySeries, signal: AbortSignal, tentative?: boolean): Promise<LibraryContents>;

  /**
   * Like `listChapters`, for a routine scan. `known` is what the library is thought to hold, so one that is costly to
   * list may look only as far as it takes to see that the rest is so.
   */
  listChaptersAgain(
    series: LibrarySeries,
    _known: readonly LibraryChapter[],
    signal: AbortSignal,
  ): Promise<LibraryContents> {
    return this.listChapters(series, signal);
  }

  /** Asks the library itself, and no cache. */
  abstract find(series: LibrarySeries, number: number, signal: AbortSignal): Promise<LibraryChapter | null>;

  /**
   * Does all that is safe to repeat.
   * @throws UnusableArchiveError if the next attempt needs a new archive.
   */
  abstract stage(
    series: LibrarySeries,
    chapter: NewChapter,
    archive: Archive,
    signal: AbortSignal,
  ): Promise<StagedChapter>;

  /** Only for a library that `keepsBooks`. It is safe to repeat, also after a crash half-way. */
  renumber(_series: LibrarySeries, _moves: readonly Move[]): Promise<void> {
    return Promise.reject(new Error(`The ${this.kind} library cannot renumber a chapter.`));
  }

  /** Clears away what a crash left half-written in these series. It is called at the start, and never fails. */
  tidy(_mangaIds: readonly string[]): Promise<void> {
    return Promise.resolve();
  }

  /** Brings what the library shows about the series itself up to date. Never fails. */
  describe(_series: LibrarySeries, _signal: AbortSignal): Promise<void> {
    return Promise.resolve();
  }
}

/** What a chapter needs on its way into the library, with the operator's pause. */
export function publishingServices({ services }: Library): Service[] {
  return [...new Set([PUBLISHING, ...services.read, ...services.stage, ...services.commit])];
}
