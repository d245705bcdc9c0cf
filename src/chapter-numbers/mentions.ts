import { type Label, labelAtEnd, labelAtStart, type LabelKind, namesChapter, unitAtStart } from './labels.js';
import { numeralsToDigits } from './numerals.js';
import { spellOutShorthand } from './shorthand.js';
import { type ChapterNumber, readWrittenNumber, WRITTEN_NUMBER } from './written-number.js';

/** One number in a text, with what surrounds it. */
export interface Mention {
  /** Undefined for a bare number. */
  kind: LabelKind | undefined;
  number: ChapterNumber | 'range' | null;
  digits: string;
  /** The label, if it stands before the number. */
  prefix: string;
  /** The label, if it stands after the number. */
  suffix: string;
  /** All the text before the number and its label. */
  before: string;
  /** The part of `before` that follows the previous mention. */
  gap: string;
  /** All the text after the number and its label. */
  after: string;
}

const NUMBER = new RegExp(WRITTEN_NUMBER, 'gu');
const RANGE_END = /^(?: ?[~&+] ?| (?:to|and|al|y|et|bis|dan) )(\d+(?:\.\d+)?)(?! ?\p{L})/u;
const LIST_END = /^(?: ?- ?|, )(\d+(?:\.\d+)?)(?= ?(?:$|[,([+]))/;
/** What may cling to a number without making it another: an ordinal's ending, a badge, a language, a file's type. */
const HARMLESS_LETTERS =
  /^(?:st|nd|rd|th|ere?|o|end|fin(?:al)?|fix|new|hot|up|raw|web|[hl]q|hd|eng?|fre?|es|spa|ita?|de|ger|pt|br|rus?|jp|cb[zr]|zip|rar|pdf|tar|vol)$/;
/** The marks of comics' tie-in issues, which are known well enough to be set apart from the number. */
const TIE_IN = /^[ .](?:au|mu|inh|bey|lr|hu)(?= ?(?:$|[([\d]))/;
const YEAR = /^(?:19|20)\d\d$/;
const PLURAL_LABEL = /^(?:chapters|episodes|capitulos|chapitres|главы)/;

/** Every number in a folded text, in order. */
export function findMentions(foldedText: string): Mention[] {
  const text = spellOutShorthand(numeralsToDigits(foldedText));
  const mentions: Mention[] = [];
  let previousEnd = 0;

  for (const { 0: digits, index } of text.matchAll(NUMBER)) {
    const lead = text.slice(previousEnd, index);
    const rest = text.slice(index + digits.length);
    const { prefix, suffix } = findLabels(lead, rest);
    const start = index - (prefix?.text.length ?? 0);
    const end = index + digits.length + (suffix?.text.length ?? 0);

    const number = isNegative(lead) || (!suffix && isVariant(rest, prefix)) ? null : readWrittenNumber(digits);
    const after = text.slice(end);
    mentions.push({
      kind: (prefix ?? suffix)?.kind,
      number: opensRange(Number(digits), prefix, after) ? 'range' : number,
      digits,
      prefix: prefix?.text ?? '',
      suffix: suffix?.text ?? '',
      before: text.slice(0, start),
      gap: text.slice(previousEnd, start),
      after,
    });
    previousEnd = end;
  }
  return mentions;
}

function findLabels(lead: string, rest: string): { prefix?: Label; suffix?: Label } {
  const prefix = labelAtEnd(lead) ?? undefined;
  // Inside a run of letters and digits, a "c" is chance.
  if (prefix?.text === 'c' && /^[a-z]/.test(rest)) return {};

  const unit = unitAtStart(rest) ?? undefined;
  // The unit is the closer label ("시즌 12화"), but it does not make a side story a chapter ("외전 3화").
  if (unit && prefix?.kind !== 'side' && !namesChapter(prefix?.kind)) return { suffix: unit };
  if (prefix) return { prefix, suffix: namesChapter(unit?.kind) ? unit : undefined };
  return { suffix: labelAtStart(rest) ?? undefined };
}

/** "#27AU" and "#78.BEY" are issues beside 27 and 78. "12.The End" and "12Rain" only lack a space before their name. */
function isVariant(rest: string, prefix: Label | undefined): boolean {
  if (TIE_IN.test(rest) && !namesChapter(prefix?.kind)) return true;
  const [, letters = '', next = ''] = /^\.?([a-z]+)(.{0,2})/.exec(rest) ?? [];
  if (letters === '' || HARMLESS_LETTERS.test(letters)) return false;
  const isIssue = /^(?:#|issue)/.test(prefix?.text ?? '');
  if (isIssue && (!rest.startsWith('.') || letters.length <= 3 || /^(?:$| ?[([])/.test(next))) return true;
  if (namesChapter(prefix?.kind) && rest.startsWith('.')) return false;
  return letters.length <= 3 && !/^(?:[ .'’]?\p{L}|[ .]?\d)/u.test(next);
}

/** "-1", "#-1" and "Chapter -1", but neither "Chapter-1" nor "Chapter - 1". */
function isNegative(lead: string): boolean {
  return /(?:^|[ #([])-$|\bminus $/.test(lead);
}

function opensRange(from: number, prefix: Label | undefined, after: string): boolean {
  if (Number(RANGE_END.exec(after)?.[1]) > from) return true;

  // After a dash, a number is otherwise the chapter's name: "Chapter 3 - 1984".
  const listed = Number(LIST_END.exec(after)?.[1]);
  const isOfIssues = prefix?.text.startsWith('#') && !YEAR.test(String(listed));
  if (listed > from && (isOfIssues || PLURAL_LABEL.test(prefix?.text ?? ''))) return true;
  if (listed === from + 1 && after.startsWith(',')) return true;

  const [, label, to] = /^ ?[~-] ?(\D{1,12})(\d+)(?= ?(?:$|[([]))/.exec(after) ?? [];
  return label === prefix?.text && Number(to) > from;
}
