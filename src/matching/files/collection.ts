import { distinct } from '../../common/lists.js';
import { oneLine } from '../../common/text/text.js';
import { MAX_GROUP_LENGTH, MAX_GROUPS, MAX_TAG_LENGTH, MAX_TAGS } from '../../manga/dto/series-fields.js';

export const MAX_ENTRIES = 20_000;
const MAX_TITLE_LENGTH = 500;

/** A series as a file names it. What the file does not say is left out. */
export interface CollectionEntry {
  /** May be empty if there is a `url`. */
  title: string;
  /** A whole http(s) URL. */
  url?: string;
  /** A backup's URL, which has no host. */
  path?: string;
  /** What a backup calls the site. */
  sourceName?: string;
  mangadexId?: string;
  malId?: string;
  /** The backend's id, from a table's `manga_id` column. */
  mangaId?: string;
  excludedGroups?: string[];
  tags?: string[];
}

/** The message names the cause, in words for whoever sent the file. */
export class UnreadableCollectionError extends Error {}

/** For a reader to call as it goes, so that it stops at the limit. */
export function assertFewEnough(entries: readonly unknown[]): void {
  if (entries.length <= MAX_ENTRIES) return;
  const limit = MAX_ENTRIES.toLocaleString('en');
  throw new UnreadableCollectionError(`The file has more than ${limit} series. Send it in parts.`);
}

/** The entry within the API's limits, and without its empty fields. */
export function tidyEntry({ title, sourceName, excludedGroups, tags, ...others }: CollectionEntry): CollectionEntry {
  const details = Object.entries({
    ...others,
    sourceName: sourceName && oneLine(sourceName, MAX_TITLE_LENGTH),
    excludedGroups: tidyNames(excludedGroups, MAX_GROUP_LENGTH, MAX_GROUPS),
    tags: tidyNames(tags, MAX_TAG_LENGTH, MAX_TAGS),
  });
  return {
    title: oneLine(title, MAX_TITLE_LENGTH),
    ...Object.fromEntries(details.filter(([, value]) => value?.length)),
  };
}

function tidyNames(names: string[] | undefined, maxLength: number, maxCount: number): string[] {
  const lines = distinct(names ?? [])
    .slice(0, maxCount)
    .map((name) => oneLine(name, maxLength));
  return distinct(lines.filter((line) => line !== ''));
}
