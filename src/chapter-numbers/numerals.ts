import { anyWord, CHAPTER_WORDS, EPISODE_WORDS, UNITS, VOLUME_WORDS } from './words.js';

const CJK_DIGITS = ['〇零', '一壱', '二两兩弐', '三参', '四', '五', '六', '七', '八', '九'];
const CJK_POWERS: Readonly<Record<string, number>> = { 十: 10, 拾: 10, 百: 100, 千: 1000 };
const CJK_RUN = `[${CJK_DIGITS.join('')}${Object.keys(CJK_POWERS).join('')}]{1,12}`;
// Without 第, only a numeral that stands apart is one: these characters also occur in ordinary words.
const CJK_NUMERAL = new RegExp(
  `(?<=第 ?)${CJK_RUN}(?= ?[${UNITS.chapter}${UNITS.episode}${UNITS.instalment}${UNITS.volume}季部])` +
    String.raw`|(?<=^第)${CJK_RUN}(?=\p{sc=Han}(?!\p{L}))|(?<=其[のノ之] ?|^その)${CJK_RUN}(?!\p{L})` +
    String.raw`|^${CJK_RUN}(?=\p{sc=Han}{1,2}目(?!\p{L}))` +
    String.raw`|(?<![\p{L}\d])${CJK_RUN}(?=[話话章巻卷](?!\p{L}))`,
  'gu',
);

const ENGLISH_SMALL = [
  ...['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten', 'eleven', 'twelve'],
  ...['thirteen', 'fourteen', 'fifteen', 'sixteen', 'seventeen', 'eighteen', 'nineteen'],
];
const ENGLISH_TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];

const ROMAN = /^c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})$/;
const ROMAN_DIGITS: Readonly<Record<string, number>> = { i: 1, v: 5, x: 10, l: 50, c: 100 };

// The numeral must end its phrase, which keeps out "Chapter I Forgot" and "Chapter One Hundred".
const SPELLED_NUMERAL = new RegExp(
  String.raw`(${anyWord([...CHAPTER_WORDS, ...EPISODE_WORDS, ...VOLUME_WORDS])}\.? )` +
    String.raw`([a-z]+(?:[ -][a-z]+)?)(?=$| ?[:.,()[\]]| -)`,
  'gu',
);

/** Turns CJK, Roman and English numerals into digits, where a word such as "chapter" shows that they are numerals. */
export function numeralsToDigits(text: string): string {
  return text
    .replace(CJK_NUMERAL, (numeral) => String(readCjk(numeral) ?? numeral))
    .replace(SPELLED_NUMERAL, (_match, label: string, numeral: string) => {
      return `${label}${readEnglish(numeral) ?? readRoman(numeral) ?? numeral}`;
    });
}

function readCjk(numeral: string): number | null {
  const characters = Array.from(numeral);
  if (characters.every((character) => cjkDigit(character) >= 0)) return Number(characters.map(cjkDigit).join(''));

  let total = 0;
  let pending = 0;
  let lastPower = Infinity;
  for (const character of characters) {
    const power = CJK_POWERS[character];
    if (power === undefined) {
      if (pending > 0) return null;
      pending = cjkDigit(character);
    } else {
      if (power >= lastPower) return null;
      total += Math.max(pending, 1) * power;
      pending = 0;
      lastPower = power;
    }
  }
  return total + pending;
}

function cjkDigit(character: string): number {
  return CJK_DIGITS.findIndex((forms) => forms.includes(character));
}

function readEnglish(numeral: string): number | null {
  if (ENGLISH_SMALL.includes(numeral)) return ENGLISH_SMALL.indexOf(numeral);
  const [tensWord = '', onesWord = 'zero'] = numeral.split(/[ -]/);
  const tens = ENGLISH_TENS.indexOf(tensWord);
  const ones = ENGLISH_SMALL.indexOf(onesWord);
  return tens >= 0 && ones >= 0 && ones < 10 ? 20 + tens * 10 + ones : null;
}

function readRoman(numeral: string): number | null {
  // Alone, these two are more often letters.
  if (numeral === 'c' || numeral === 'l' || !ROMAN.test(numeral)) return null;
  const digits = Array.from(numeral, (letter) => ROMAN_DIGITS[letter] ?? 0);
  return digits.reduce((total, digit, index) => total + (digit < (digits[index + 1] ?? 0) ? -digit : digit), 0);
}
