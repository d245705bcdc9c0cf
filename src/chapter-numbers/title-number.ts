import { type Confidence, judgeBareNumber, OPEN_BRACKET, opensPair } from './bare-number.js';
import { namesChapter } from './labels.js';
import { findMentions, type Mention } from './mentions.js';
import { SERIES_MARK, type SeriesNames } from './series-names.js';
import { isSideCount } from './side-stories.js';
import type { ChapterNumber } from './written-number.js';

export interface TitleReading {
  number: Mention['number'];
  /** Where the number stands. */
  mention?: Mention;
  /** `stated` means that a chapter word labels the number. */
  basis: 'stated' | Confidence | 'none';
  /** The title's numbers that count side stories. */
  sideCounts: number[];
  namesVolume: boolean;
  /** The two numbers that it opens with, as "3 - 19 Rain" does. Either may be the chapter's. */
  pair: ChapterNumber[];
}

/** Reads a title that is folded, and has its series' names masked. */
export function readTitle(text: string, series: SeriesNames): TitleReading {
  const mentions = withoutTags(findMentions(text));
  const sideCounts = mentions.filter((mention, index) => isSideCount(mention, mentions[index - 1]));
  const candidates = mentions.filter((mention) => !sideCounts.includes(mention));
  const choice = chooseStated(candidates) ?? chooseBare(mentions, sideCounts, series);
  return {
    number: choice?.mention.number ?? null,
    mention: choice?.mention,
    basis: choice?.basis ?? 'none',
    sideCounts: sideCounts.map((mention) => Number.parseFloat(mention.digits)),
    namesVolume: mentions.some((mention) => mention.kind === 'volume'),
    pair: openingPair(candidates),
  };
}

function openingPair([first, second]: readonly Mention[]): ChapterNumber[] {
  if (!first || !second || first.kind || second.kind || !/^ ?[-/:] $/.test(second.gap)) return [];
  if (first.before.replace(SERIES_MARK, '').trim() !== '') return [];
  return [first, second].flatMap(({ number }) => (number === null || number === 'range' ? [] : [number]));
}

/** What stands in brackets is often a tag: "(C97)" is a convention, and "[C4 Scans]" and "(Team CH4)" are groups. */
function withoutTags(mentions: readonly Mention[]): Mention[] {
  const outside = mentions.filter(({ before }) => !OPEN_BRACKET.test(before));
  const hasOwnNumber = outside.some(({ kind, prefix, digits }) => prefix === '#' || (!kind && /^0\d/.test(digits)));
  const namesVolume = outside.some(({ kind }) => kind === 'volume');
  const isTag = ({ prefix, digits, before, after }: Mention): boolean => {
    if (prefix === '' || !OPEN_BRACKET.test(before)) return false;
    const fillsBrackets = /[([]$/.test(before) && /^[)\]]/.test(after);
    if (/^[a-z]{2}/.test(after) || (hasOwnNumber && !fillsBrackets)) return true;
    if (prefix !== 'c' || /^0|-/.test(digits)) return false;
    return hasOwnNumber || !fillsBrackets || before.length === 1 || !(namesVolume || before.endsWith('['));
  };
  return mentions.map((mention) => (isTag(mention) ? { ...mention, kind: 'other' } : mention));
}

interface Choice {
  mention: Mention;
  basis: TitleReading['basis'];
}

/** The first number with a chapter word. Later ones belong to the chapter's name. */
function chooseStated(mentions: readonly Mention[]): Choice | null {
  const index = mentions.findIndex((mention) => namesChapter(mention.kind));
  const [first, stated, next] = [mentions[0], mentions[index], mentions[index + 1]];
  if (first === undefined || stated === undefined) return null;

  const issue = mentions.slice(0, index).find(isIssueHeading);
  if (issue && /\p{L}/u.test(stated.gap)) return { mention: issue, basis: 'sure' };
  if (index > 1 && isSeriesHeading(first)) return { mention: first, basis: 'sure' };
  const isArc = stated.kind === 'episode' && next?.kind === 'chapter' && /^[ ,第제]*$/.test(next.gap);
  return { mention: isArc ? next : stated, basis: 'stated' };
}

/** "<Series> 027: ...", where all that follows the colon is the chapter's name. */
function isSeriesHeading({ kind, digits, before, after }: Mention): boolean {
  return kind === undefined && before.trim() === SERIES_MARK && /^0\d\d/.test(digits) && /^ ?:/.test(after);
}

/** "<Series> #6 - The War, Chapter 3", where the chapter is one of a story that runs through several issues. */
function isIssueHeading({ prefix, before }: Mention): boolean {
  return /^(?:#|issue)/.test(prefix) && before.startsWith(SERIES_MARK);
}

function chooseBare(mentions: readonly Mention[], sideCounts: readonly Mention[], series: SeriesNames): Choice | null {
  const choices: Choice[] = [];
  let earlierWords = '';
  for (const mention of mentions) {
    if (sideCounts.includes(mention)) break;
    earlierWords += ` ${mention.gap}`;
    if (mention.kind !== undefined && mention.kind !== 'instalment') continue;

    const basis = judgeBareNumber(mention, earlierWords, series);
    if (basis === 'ambiguous') return null;
    if (basis === 'likely' && choices.length === 0 && opensPair(mention)) return { mention, basis };
    if (basis === 'sure' && choices.length === 0) return { mention, basis };
    if (basis !== null) choices.push({ mention, basis: 'likely' });
  }
  const labelled = choices.find((choice) => choice.mention.kind === 'instalment');
  return choices.length === 1 ? (choices[0] ?? null) : (labelled ?? null);
}
