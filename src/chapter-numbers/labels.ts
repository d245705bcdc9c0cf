import { COUNTER_MARK } from './shorthand.js';
import {
  AMOUNT_WORDS,
  anyWord,
  CHAPTER_WORDS,
  EPISODE_WORDS,
  INSTALMENT_WORDS,
  OTHER_COUNT_WORDS,
  POSTFIX_WORDS,
  SIDE_WORDS,
  UNITS,
  VOLUME_WORDS,
} from './words.js';

/** What a number counts, going by the word beside it. */
export type LabelKind = 'chapter' | 'episode' | 'instalment' | 'volume' | 'side' | 'other';

export interface Label {
  kind: LabelKind;
  /** The label with what joins it to its number. */
  text: string;
}

const LONGEST_LABEL = 40;

const KINDS: readonly { kind: LabelKind; word: string; initials?: string; units?: string }[] = [
  { kind: 'side', word: anyWord(SIDE_WORDS) },
  { kind: 'chapter', word: anyWord(CHAPTER_WORDS), initials: 'c', units: UNITS.chapter },
  { kind: 'episode', word: anyWord(EPISODE_WORDS), units: UNITS.episode },
  { kind: 'volume', word: anyWord(VOLUME_WORDS), initials: 'vt', units: UNITS.volume },
  { kind: 'other', word: anyWord(OTHER_COUNT_WORDS), initials: 'sp', units: UNITS.other },
  { kind: 'instalment', word: `(?:${anyWord(INSTALMENT_WORDS)}|#|n°|${COUNTER_MARK})`, units: UNITS.instalment },
];

const JOINT = String.raw`\.? ?(?:[:#(\[-] ?)?(?:(?:no|nr|n°|ke|thu|so|رقم|ال|ที่)[.-]? ?)?`;

const PREFIXES = KINDS.map(({ kind, word, initials }) => {
  const initial = initials === undefined ? '' : String.raw`|(?<![\p{L}'’])[${initials}]\.?$`;
  return { kind, pattern: new RegExp(`${word}${JOINT}$${initial}`, 'u') };
});

const UNIT_SUFFIXES = KINDS.flatMap(({ kind, units }) => {
  // Set apart, a unit must stand alone: in "12 화산" the 화 begins a word.
  return units === undefined ? [] : [{ kind, pattern: new RegExp(`^(?:[${units}]| [${units}](?!\\p{L}))`, 'u') }];
});

const ORDINAL = String.raw`(?:st|nd|rd|th|er|eme|e|o|°|-?(?:ая|я|ыи|и))`;
const WORD_SUFFIXES = KINDS.map(({ kind, word }) => {
  return { kind, pattern: new RegExp(String.raw`^(?:${ORDINAL} |\.? ?(?=${anyWord(POSTFIX_WORDS)}))${word}`, 'u') };
});

/** A number that no later word belongs to, so that the word before it is its label. */
const UNLABELLED_NUMBER = new RegExp(
  String.raw`^\.? ?\d+(?:[.,]\d+)?(?![\d.,]* ?${anyWord(POSTFIX_WORDS)}(?! ?\d))`,
  'u',
);
const AMOUNT = new RegExp(`^(?:%|[ -]?${anyWord(AMOUNT_WORDS)})`, 'u');

/** The label that `text` ends with. */
export function labelAtEnd(text: string): Label | null {
  return firstLabel(PREFIXES, text.slice(-LONGEST_LABEL));
}

/** The CJK unit that `text`, which follows a number, begins with. */
export function unitAtStart(text: string): Label | null {
  return firstLabel(UNIT_SUFFIXES, text);
}

/** The word that `text` begins with, if it labels the number before it: "1 том 5 глава", but not "7 Глава 5". */
export function labelAtStart(text: string): Label | null {
  const label = firstLabel(WORD_SUFFIXES, text);
  if (label === null) return null;
  const isOrdinal = !label.text.startsWith(' ');
  return isOrdinal || !UNLABELLED_NUMBER.test(text.slice(label.text.length)) ? label : null;
}

/** Whether `text`, which follows a number, makes an amount of it. */
export function startsWithAmount(text: string): boolean {
  return AMOUNT.test(text);
}

export function namesChapter(kind: LabelKind | undefined): boolean {
  return kind === 'chapter' || kind === 'episode';
}

function firstLabel(patterns: readonly { kind: LabelKind; pattern: RegExp }[], text: string): Label | null {
  for (const { kind, pattern } of patterns) {
    const match = pattern.exec(text);
    if (match) return { kind, text: match[0] };
  }
  return null;
}
