import { domainOf } from '../common/urls.js';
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
  if (proven.length > 0) return verdict(proven, proven.length > 1 ? 'Several series have its id.' : clues.caution);

  const byName = answers.filter((series) => series.some((one) => hasName(one, names)));
  const onBest = byName.find((series) => series.some((one) => isReadable(one, names))) ?? byName[0] ?? [];
  const same = found.filter((series) => onBest.includes(series) && hasName(series, names));
  const namesakes = onBest.filter((series) => names.some((name) => isNamesake(name, series.title)));
  const [only] = same;
  if (only) {
    const count = new Set([...same, ...namesakes]).size;
    const several = count > 1 ? `${domainOf(only.url)} has ${count} series of this name.` : undefined;
    return verdict(same, several ?? doubtAbout(only, clues, names) ?? clues.caution);
  }
  if (near.length > 0) return verdict([], 'No series has exactly this name.');
  return { confidence: 'none', candidates: [], note: null };
}

/** Whether this source's results make it needless to ask a worse one. */
export function isAnswered(clues: Clues, results: readonly FoundSeries[]): boolean {
  const names = clues.names.map(readName);
  return results.some((series) => isIdentified(series, clues) || (!clues.path && isReadable(series, names)));
}

function isReadable(series: FoundSeries, names: readonly Name[]): boolean {
  return !series.lacksLanguage && hasName(series, names);
}

function isIdentified({ url, malId }: FoundSeries, clues: Clues): boolean {
  const bare = (path: string): string => path.replace(/^\/+|\/+$/g, '');
  if (clues.malId !== undefined && malId === clues.malId) return true;
  const { pathname, search } = new URL(url);
  return clues.path !== undefined && bare(pathname + search) === bare(clues.path);
}

function doubtAbout(series: FoundSeries, clues: Clues, names: readonly Name[]): string | undefined {
  const { malId, latestChapter } = series;
  if (malId && clues.malId && malId !== clues.malId) return 'It has the name, but another id at MyAnimeList.';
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
