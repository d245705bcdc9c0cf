import { searchKey } from '../common/text/text.js';
import { domainOf, sameUrlKey } from '../common/urls.js';
import type { FoundSeries } from '../sources/search.js';
import type { Clues, Verdict } from './match.entities.js';
import { isNamesake, isSameName, isSequelName } from './names/compare-names.js';
import { bestFirst, hasName, likenessTo, titlesOf } from './names/rank.js';
import { type Name, readName } from './names/read-name.js';

const MAX_CANDIDATES = 5;
/** From here on, a title is near enough to ask about. */
const MIN_LIKENESS = 0.6;
/** A source may lag behind a collection, but one that has under half of this many chapters has another work. */
const MIN_CHAPTERS_TO_COMPARE = 10;
/** Unlike a site's slug or a chapter's address, this never changes for a series. */
const MANGADEX_ID = /^https?:\/\/[^/]+\/title\/([\da-f-]{36})/i;

/** Weighs what the sources have found for one row. `answers` has each source's results, the best source first. */
export function judge(clues: Clues, answers: readonly FoundSeries[][]): Verdict {
  const names = clues.names.map(readName);
  const allNames = [...names, ...(clues.otherNames ?? []).map(readName)];
  const found = bestFirst(answers.flat(), allNames);
  const near = found.filter((series) => likenessTo(series, allNames) >= MIN_LIKENESS);
  const verdict = (best: readonly FoundSeries[], doubt?: string): Verdict => ({
    confidence: doubt === undefined ? 'sure' : 'likely',
    candidates: [...new Set([...best, ...near])].slice(0, MAX_CANDIDATES),
    note: doubt ?? null,
  });

  const identified = found.filter((series) => isIdentified(series, clues));
  // A coloured edition has the id of the plain one.
  const ofThatName = identified.filter((series) => names.some((name) => isSameName(name, series.title)));
  const proven = ofThatName.length === 1 ? ofThatName : identified;
  const [first, second] = proven;
  if (second) return verdict(proven, 'Several series have its id.');
  if (first) {
    // Sites make a path from the title, so on another site a namesake may have it.
    const isByStrangersPath =
      clues.siteName !== undefined && hasPath(first, clues) && !isOwnSite(domainOf(first.url), clues);
    const several = isByStrangersPath ? answers.map((series) => severalAmong(series, names)).find(Boolean) : undefined;
    return verdict(proven, several ?? clues.caution);
  }

  const byName = answers.filter((series) => series.some((one) => hasName(one, names)));
  const onBest = byName.find((series) => series.some((one) => isReadable(one, names))) ?? byName[0] ?? [];
  const same = found.filter((series) => onBest.includes(series) && hasName(series, names));
  const [only] = same;
  if (only) return verdict(same, severalAmong(onBest, names) ?? doubtAbout(only, clues, names) ?? clues.caution);
  if (near.length > 0) return verdict([], 'No series has exactly this name.');
  return { confidence: 'none', candidates: [], note: null };
}

/** Whether this source's results make it needless to ask a worse one. */
export function isAnswered(clues: Clues, results: readonly FoundSeries[]): boolean {
  const names = clues.names.map(readName);
  return results.some((series) => isIdentified(series, clues) || (!clues.path && isReadable(series, names)));
}

/** A backup knows its site only by a name, such as "Example Scans" for `examplescans.example`. */
export function isOwnSite(domain: string, { siteName = '' }: Clues): boolean {
  const letters = (text: string): string => searchKey(text).replace(/[^\p{L}\p{N}]/gu, '');
  const key = letters(siteName.replace(/\(.*\)/, ''));
  return key !== '' && letters(domain).includes(key);
}

function severalAmong(results: readonly FoundSeries[], names: readonly Name[]): string | undefined {
  const isAlike = (series: FoundSeries, name: Name): boolean =>
    isNamesake(name, series.title) || titlesOf(series).some((title) => isSameName(name, title));
  const alike = results.filter((series) => names.some((name) => isAlike(series, name)));
  return alike[1] && `${domainOf(alike[1].url)} has ${alike.length} series of this name.`;
}

function isReadable(series: FoundSeries, names: readonly Name[]): boolean {
  return !series.lacksLanguage && hasName(series, names);
}

function isIdentified(series: FoundSeries, clues: Clues): boolean {
  if (clues.malId !== undefined && series.malId === clues.malId) return true;
  return hasPath(series, clues) || (clues.urls ?? []).some((url) => sameUrlKey(url) === sameUrlKey(series.url));
}

function hasPath({ url }: FoundSeries, clues: Clues): boolean {
  const bare = (path: string): string => path.split('/').filter(Boolean).join('/');
  const { pathname, search } = new URL(url);
  return clues.path !== undefined && bare(pathname + search) === bare(clues.path);
}

function doubtAbout(series: FoundSeries, clues: Clues, names: readonly Name[]): string | undefined {
  const { malId, latestChapter } = series;
  if (clues.needsLanguage && series.lacksLanguage) return 'It has the name, but no chapter in your language.';
  if (malId && clues.malId && malId !== clues.malId) return 'It has the name, but another id at MyAnimeList.';
  const idIn = (url: string): string | undefined => MANGADEX_ID.exec(url)?.[1]?.toLowerCase();
  const [id, ids] = [idIn(series.url), (clues.urls ?? []).flatMap((url) => idIn(url) ?? [])];
  if (id && ids.length > 0 && !ids.includes(id)) return 'It has the name, but another id at MangaDex.';
  // A source puts a year into a title only to tell it from a namesake.
  const { year } = readName(series.title);
  if (year && names.some((name) => Math.abs((name.year ?? year) - year) > 1)) {
    return 'It has the name, but another year.';
  }
  const isSequel = (name: Name): boolean =>
    !hasName(series, [name]) && titlesOf(series).some((title) => isSequelName(name, title));
  const sequel = names.find(isSequel);
  if (sequel) return `"${sequel.readings[0] ?? ''}" may be a sequel, or another edition.`;
  const held = clues.lastChapter ?? 0;
  if (latestChapter && held >= MIN_CHAPTERS_TO_COMPARE && latestChapter < held / 2) {
    return `It ends at chapter ${latestChapter}, and the library has chapter ${held}.`;
  }
  return undefined;
}
