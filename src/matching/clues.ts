import { distinct } from '../common/lists.js';
import { domainOf, normaliseSeriesUrl } from '../common/urls.js';
import type { FolderEvidence } from '../library/folder/folder-clues.js';
import type { SeriesDetails } from '../sources/source.js';
import type { Series } from '../sync/index.js';
import type { CollectionEntry } from './files/read-collection.js';
import type { Clues } from './match.entities.js';
import { MANGADEX_URL } from './search/known-sites.js';

const MAL_ID = /^https?:\/\/(?:www\.)?myanimelist\.net\/manga\/(\d+)/;
/** Taggers put these in a file's `Web` field. They describe series, and have no chapters. */
const CATALOGUE =
  /(?:^|\.)(?:myanimelist|anilist|mangaupdates|kitsu|anime-planet|mangabaka|bgm|comicvine|metron|comics\.org|goodreads|amazon|bookwalker|wikipedia|nautiljon|novelupdates)(?:\.|$)/;

export function cluesOfTitle(title: string): Clues {
  const url = /^https?:\/\//i.test(title) && normaliseSeriesUrl(title);
  return url ? { names: [], ...cluesIn([url]) } : { names: [title] };
}

export function cluesOfEntry(entry: CollectionEntry): Clues {
  const { title, url, mangadexId, sourceName: siteName, mangaId, excludedGroups, tags } = entry;
  const linked = cluesIn([url ?? [], mangadexId ? `${MANGADEX_URL}/title/${mangadexId}` : []].flat());
  const path = mangadexId ? undefined : entry.path;
  const malId = entry.malId ?? linked.malId;
  return { names: title ? [title] : [], urls: linked.urls, path, siteName, malId, mangaId, excludedGroups, tags };
}

export function cluesOfFolder(folder: string, { names, urls, language, lastChapter, isMixed }: FolderEvidence): Clues {
  const caution = isMixed ? 'Its files name several series.' : undefined;
  return { folder, names, ...cluesIn(urls), language, lastChapter, caution };
}

/** For a series that needs another source. `isWanted` says which domains may be that. */
export function cluesOfSeries(
  series: Series,
  details: SeriesDetails | null,
  isWanted: (domain: string) => boolean,
): Clues {
  const isNumberedByHand =
    series.numbering === 'position' || series.numberOffset !== 0 || Object.keys(series.chapterOverrides).length > 0;
  return {
    mangaId: series.mangaId,
    names: distinct([series.seriesTitle, details?.title ?? series.seriesTitle]),
    otherNames: details?.otherTitles.slice(0, 5),
    urls: series.fallbackUrls.filter((url) => isWanted(domainOf(url))),
    lastChapter: series.backendLastChapter ?? undefined,
    needsLanguage: series.language === null,
    caution: isNumberedByHand ? 'Its numbering was set for the old source, and may not fit another.' : undefined,
  };
}

function cluesIn(links: readonly string[]): Pick<Clues, 'urls' | 'malId'> {
  return {
    urls: links.filter((link) => !CATALOGUE.test(domainOf(link))),
    malId: links.map((link) => MAL_ID.exec(link)?.[1]).find(Boolean),
  };
}
