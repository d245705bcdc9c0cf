import { inSteps } from '../../common/in-steps.js';
import { distinct } from '../../common/lists.js';
import { limitBytes, MB, type SizeLimit } from '../../common/size-limits.js';
import { normaliseSeriesUrl } from '../../common/urls.js';
import { type Backup, type BackupSeries, decodeBackup, lengthOfWholeFields } from './backup-schema.js';
import { assertFewEnough, type CollectionEntry, tidyEntry, UnreadableCollectionError } from './collection.js';
import { asUuid } from './ids.js';

const UNPACKED_BYTES: SizeLimit = { max: 512 * MB, description: 'the limit of 512 MB' };
/** One series with its chapters, which is the most that is in memory at a time. */
const MAX_FIELD_BYTES = 16 * MB;
const MAX_NAMES = 10_000;
const MAX_PATH_LENGTH = 2000;
/** The source of the files on the phone itself. Its URLs are folder names. */
const LOCAL_SOURCE_ID = '0';

/** A series of the library. Its source and categories are named only at the backup's end. */
interface Kept {
  entry: CollectionEntry;
  sourceId: string;
  categories: number[];
}

/** The library in a backup of Mihon, Tachiyomi, Suwayomi or a fork, without the series that were only looked at. */
export async function readBackup(chunks: AsyncIterable<Buffer>): Promise<CollectionEntry[]> {
  const library: Kept[] = [];
  const categoryNames = new Map<number, string>();
  const sourceNames = new Map<string, string>();

  for await (const part of partsOf(limitBytes(chunks, UNPACKED_BYTES, 'Unpacked, the backup'))) {
    for (const series of part.series) {
      if (series.isInLibrary) library.push(keep(series));
      assertFewEnough(library);
    }
    for (const { order, name } of part.categories) categoryNames.set(order, name);
    for (const { id, name } of part.sources) sourceNames.set(id.toString(), name);
    if (Math.max(categoryNames.size, sourceNames.size) > MAX_NAMES) {
      throw new UnreadableCollectionError('The backup has more than 10,000 categories or sources.');
    }
  }
  if (library.length === 0) {
    throw new UnreadableCollectionError('The backup has no series in its library. Make one with "Library entries" on.');
  }
  return inSteps(library, ({ entry, sourceId, categories }) => {
    const sourceName = sourceNames.get(sourceId);
    const tags = categories.flatMap((order) => categoryNames.get(order) ?? []);
    return tidyEntry({ ...entry, sourceName, tags, mangadexId: mangadexIdOf(entry, sourceName) });
  });
}

function keep(series: BackupSeries): Kept {
  const { title, url, excludedGroups, categories } = series;
  const sourceId = series.sourceId.toString();
  const address = sourceId === LOCAL_SOURCE_ID ? {} : addressOf(url);
  const entry = tidyEntry({ title: title.trim() || (address.url ? '' : url), ...address, excludedGroups });
  if (!entry.title && !entry.url) throw damaged();
  return { entry, sourceId, categories: distinct(categories).slice(0, MAX_NAMES) };
}

function addressOf(url: string): Pick<CollectionEntry, 'url' | 'path'> {
  if (/^https?:\/\//i.test(url)) return { url: normaliseSeriesUrl(url) ?? undefined };
  return url.length <= MAX_PATH_LENGTH && !/\p{Cc}/u.test(url) ? { path: url } : {};
}

/** Other sites have UUIDs in their paths too. An older backup names no sources. */
function mangadexIdOf({ path = '' }: CollectionEntry, sourceName: string | undefined): string | undefined {
  if (sourceName && !/mangadex/i.test(sourceName)) return undefined;
  return asUuid(/^\/(?:manga|title)\/([^/]+)/.exec(path)?.[1]);
}

async function* partsOf(chunks: AsyncIterable<Buffer>): AsyncIterable<Backup> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    const { part, length } = decodeWholeFields(bytes);
    yield part;
    rest = bytes.subarray(length);
    if (rest.length > MAX_FIELD_BYTES) {
      throw new UnreadableCollectionError('The backup is damaged, or one of its series is over the limit of 16 MB.');
    }
  }
  if (rest.length > 0) throw new UnreadableCollectionError('The backup is cut off. Copy or export it again.');
}

function decodeWholeFields(bytes: Buffer): { part: Backup; length: number } {
  try {
    const length = lengthOfWholeFields(bytes);
    return { part: decodeBackup(bytes.subarray(0, length)), length };
  } catch (error) {
    throw damaged(error);
  }
}

function damaged(cause?: unknown): UnreadableCollectionError {
  const message = 'The backup is damaged, or is not one of Mihon, Tachiyomi or Suwayomi. Export it again.';
  return new UnreadableCollectionError(message, { cause });
}
