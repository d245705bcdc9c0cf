import { FinalError, ServiceError } from '../common/service-error.js';
import { digestOf } from '../common/text/digest.js';
import type { Update, UpdatesPage } from '../sources/updates.js';

const MAX_PAGES = 20;
/** A later read has to find where this one began, also if entries have been taken off the first page. */
const PAGES_AT_FIRST = 2;
const SEEN_KEPT = 500;
/** An entry of a window that has no mark, such as an undated page of a sitemap, may be shown again at any time. */
const LASTING = { prefix: '!', kept: 100_000 };
/** So many entries at a page's end must be in their old order. */
const STEADY_ENTRIES = 3;

export interface Cursor {
  /** Digests, newest first. */
  seen: string[];
  state: unknown;
}

export interface News {
  updates: Update[];
  /** The list could not be read back to the cursor, so any series may have changed. */
  hasGap: boolean;
  cursor: Cursor;
}

type ReadPage = (page: string | undefined) => Promise<UpdatesPage | null>;

/** Reads a list back to the cursor. With no cursor, nothing is news yet. Null if there is nowhere to look. */
export async function catchUp(read: ReadPage, cursor: Cursor | null): Promise<News | null> {
  const first = await read(undefined);
  if (!first) return null;
  if (first.updates.length === 0 && !first.isWindow) throw new Error('The list of updates has no entries.');
  const places = new Map(cursor?.seen.map((digest, place) => [digest, place]));
  const found = new Map<string, Update>();
  let isCaughtUp = false;
  for await (const [number, { updates, next }] of pagesFrom(first, read)) {
    const before = found.size;
    for (const update of updates) {
      found.set((first.isWindow && !update.mark ? LASTING.prefix : '') + digestOfUpdate(update), update);
    }
    // A site may pin some series to the top of every page, or give the same page again.
    const fresh = [...found.keys()].slice(before);
    isCaughtUp = first.isWindow ? next === null : meets(fresh, places, number);
    if (!first.isWindow && (fresh.length === 0 || (cursor ? isCaughtUp : number === PAGES_AT_FIRST))) break;
  }
  const moved = first.isWindow ? new Set<string>() : risen([...found.keys()], places);
  const older = (cursor?.seen ?? []).filter((digest) => !found.has(digest));
  const kept = older.filter((digest, place) => place < (digest.startsWith(LASTING.prefix) ? LASTING.kept : SEEN_KEPT));
  return {
    updates: cursor
      ? [...found].flatMap(([digest, update]) => (!places.has(digest) || moved.has(digest) ? [update] : []))
      : [],
    hasGap: cursor !== null && !isCaughtUp,
    // A read of nothing must forget nothing.
    cursor: {
      seen: [...found.keys(), ...(found.size > 0 ? kept : older)],
      state: first.state ?? null,
    },
  };
}

async function* pagesFrom(first: UpdatesPage, read: ReadPage): AsyncIterable<[number, UpdatesPage]> {
  let page: UpdatesPage | null = first;
  for (let number = 1; page; number++) {
    yield [number, page];
    page = page.next === null || number === MAX_PAGES ? null : await read(page.next).catch(endIfAbsent);
  }
}

function digestOfUpdate({ url, mark }: Update): string {
  return digestOf(`${url} ${mark ?? ''}`);
}

/** The first page must end in what is known, since its top may be pinned. Further on, any known entry will do. */
function meets(digests: readonly string[], places: ReadonlyMap<string, number>, pageNumber: number): boolean {
  const moved = risen(digests, places);
  const isOld = (digest: string): boolean => places.has(digest) && !moved.has(digest);
  const end = digests.slice(-STEADY_ENTRIES);
  if (end.some((digest) => moved.has(digest))) return false;
  return (pageNumber === 1 ? end.slice(-1) : digests).some(isOld);
}

/** The known entries that have passed another. A list that shows no chapter tells of a release only so. */
function risen(digests: readonly string[], places: ReadonlyMap<string, number>): Set<string> {
  const moved = new Set<string>();
  let highestBelow = Infinity;
  for (const digest of digests.toReversed()) {
    const place = places.get(digest) ?? NaN;
    if (place > highestBelow) moved.add(digest);
    else if (place < highestBelow) highestBelow = place;
  }
  return moved;
}

/** A site may have no further page. If it only fails, the read is made again from the same cursor. */
function endIfAbsent(error: unknown): null {
  const isAbsent =
    error instanceof FinalError ||
    (error instanceof ServiceError && error.failure.fault === 'failed' && (error.failure.status ?? 0) < 500);
  if (isAbsent) return null;
  throw error;
}
