import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { PRODUCT_NAME } from '../../common/product.js';
import { decodeText } from '../../common/text/decode-text.js';
import { domainOf, parseHttpUrl, slugOf, withoutDisplayParameters } from '../../common/urls.js';
import { UUID_PATTERN } from '../../common/uuid.js';
import type { LibrarySeries } from '../library.js';

export const SERIES_JSON = 'series.json';

const OWN_PREFIX = `${PRODUCT_NAME}:`;
const AGE_RATINGS = { everyone: 'All', teen: '12+', mature: '17+', adult: 'Adult' };
const ownFile = z.object({ metadata: z.object({ comicid: z.string().startsWith(OWN_PREFIX) }) });
const anyFile = z.object({ metadata: z.object({ name: z.string(), comicid: z.coerce.string() }) });

/** Lets a series find its folder again after it was removed and registered anew, or the database was lost. */
export function comicIdOf({ language, url }: LibrarySeries): string {
  return `${OWN_PREFIX}${language}:${url}`;
}

/**
 * Whether a folder with this id was written for something else than the series, though their titles are the same.
 * One from another site may well be the same series, moved.
 */
export function isOfAnotherSeries(comicId: string, series: LibrarySeries): boolean {
  const { language, url } = partsOf(comicId);
  if (!url) return false;
  return (
    language !== series.language ||
    (domainOf(url) === domainOf(series.url) && nameAtSite(url) !== nameAtSite(series.url))
  );
}

function partsOf(comicId: string): { language?: string; url?: string } {
  const [, language, written = ''] = /^([^:]*):(.*)$/.exec(comicId.slice(OWN_PREFIX.length)) ?? [];
  return { language, url: parseHttpUrl(written)?.href };
}

/** A slug after a UUID is optional, and some sites put a changing number before theirs. */
function nameAtSite(url: string): string {
  return (
    new RegExp(UUID_PATTERN).exec(url.toLowerCase())?.[0] ??
    slugOf(url).replace(/^\d+-/, '') + withoutDisplayParameters(new URL(url)).search
  );
}

/** Null unless the folder has a series.json that this product wrote. */
export async function readOwnComicId(folder: string): Promise<string | null> {
  try {
    return ownFile.parse(JSON.parse(await readFile(join(folder, SERIES_JSON), 'utf8'))).metadata.comicid;
  } catch {
    return null;
  }
}

/** What a series.json calls the series, and if this product wrote it, where it was fetched from. */
export async function readSeriesJson(folder: string): Promise<{ name?: string; language?: string; url?: string }> {
  try {
    const { name, comicid } = anyFile.parse(JSON.parse(decodeText(await readFile(join(folder, SERIES_JSON))))).metadata;
    return { name, ...(comicid.startsWith(OWN_PREFIX) && partsOf(comicid)) };
  } catch {
    return {};
  }
}

/** Mylar's format. Komga drops the file if a required key is missing or null, so unknown values are empty instead. */
export function writeSeriesJson(seriesName: string, series: LibrarySeries, chapterCount: number): string {
  const { details } = series;
  const hasEnded = details?.status === 'completed' || details?.status === 'cancelled';
  const metadata = {
    type: 'comicSeries',
    publisher: '',
    imprint: null,
    name: seriesName,
    comicid: comicIdOf(series),
    year: details?.year ?? 0,
    description_text: details?.description ?? null,
    description_formatted: null,
    volume: null,
    booktype: 'Print',
    age_rating: details?.ageRating ? AGE_RATINGS[details.ageRating] : null,
    comic_image: details?.coverUrl ?? '',
    total_issues: chapterCount,
    publication_run: '',
    status: hasEnded ? 'Ended' : 'Continuing',
  };
  return `${JSON.stringify({ version: '1.0.2', metadata }, null, 2)}\n`;
}
