import { setImmediate } from 'node:timers/promises';
import { Parser } from 'htmlparser2';
import { assertFewEnough, type CollectionEntry, tidyEntry, UnreadableCollectionError } from './collection.js';
import { asMalId, asUuid, mangadexUrlOf } from './ids.js';

const CHUNK_LENGTH = 64 * 1024;
/** An export is three deep. The parser slows down with each tag that stays open. */
const MAX_DEPTH = 50;

type Fields = ReadonlyMap<string, string>;

/** The manga of a MyAnimeList export, each with its reading status as a tag. */
export async function readMalExport(xml: string): Promise<CollectionEntry[]> {
  const entries: CollectionEntry[] = [];
  const seen = { anime: false, searchable: false };
  await forEachItem(xml, (name, fields) => {
    seen.anime ||= name === 'anime';
    if (name !== 'manga') return;
    const entry = entryOf(fields);
    const isSearchable = Boolean(entry.title || entry.url);
    seen.searchable ||= isSearchable;
    if (isSearchable) entries.push(entry);
    // It stays in the list, so that the reader sees what was not brought over.
    else if (entry.malId) entries.push({ ...entry, title: `MyAnimeList ${entry.malId}` });
    assertFewEnough(entries);
  });

  if (entries.length === 0) {
    const cause = seen.anime ? 'lists anime. Export the manga list instead.' : 'lists no manga.';
    throw new UnreadableCollectionError(`The MyAnimeList export ${cause}`);
  }
  if (!seen.searchable) {
    throw new UnreadableCollectionError(
      'The export has ids and no titles to search for. Import it at MyAnimeList, and export it from there.',
    );
  }
  return entries;
}

function entryOf(fields: Fields): CollectionEntry {
  const title = (fields.get('manga_title') ?? fields.get('series_title') ?? '').trim();
  const mangadexId = asUuid(fields.get('manga_mangadex_id'));
  const status = fields.get('my_status') ?? '';
  return tidyEntry({
    title,
    url: !title && mangadexId ? mangadexUrlOf(mangadexId) : undefined,
    mangadexId,
    malId: asMalId(fields.get('manga_mangadb_id')),
    // Some exporters write a status as a number.
    tags: /\p{L}/u.test(status) ? [status] : [],
  });
}

/** Calls back with each child of the root, and the text of that child's own children. */
async function forEachItem(xml: string, onItem: (name: string, fields: Fields) => void): Promise<void> {
  const open: string[] = [];
  let fields = new Map<string, string>();
  let closedRoots = 0;
  const parser = new Parser(
    {
      onopentagname(name) {
        if (open.push(name) === 1 && name !== 'myanimelist') {
          throw new UnreadableCollectionError('The file is XML or a web page, but no MyAnimeList export.');
        }
        if (open.length > MAX_DEPTH) throw damaged('its tags are not closed');
      },
      ontext(piece) {
        const field = open[2];
        if (field) fields.set(field, (fields.get(field) ?? '') + piece);
      },
      onclosetag(name, isImplied) {
        open.pop();
        if (open.length === 0) closedRoots++;
        if (open.length !== 1) return;
        // The series after it would have been taken for its fields.
        if (isImplied && fields.size > 0) throw damaged('its tags are not closed');
        onItem(name, fields);
        fields = new Map();
      },
    },
    { xmlMode: true },
  );
  for (let start = 0; start < xml.length; start += CHUNK_LENGTH) {
    parser.write(xml.slice(start, start + CHUNK_LENGTH));
    await setImmediate();
  }
  if (closedRoots === 0 || open.length > 0) throw damaged('it is cut off');
}

function damaged(cause: string): UnreadableCollectionError {
  return new UnreadableCollectionError(`The MyAnimeList export is damaged: ${cause}. Export it again.`);
}
