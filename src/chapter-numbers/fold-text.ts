/** Far above any real title. It bounds the work that a hostile one can cause. */
const MAX_TEXT_LENGTH = 500;

const DIGIT = /\p{Nd}/u;
const OTHER_SCRIPTS_DIGIT = /(?![0-9])\p{Nd}/gu;
const ACCENTS_AND_ARABIC_VOWELS = /[\u0300-\u036f]|[\u064b-\u0655]|\u0640/g;
const PLAIN_LETTERS: Readonly<Record<string, string>> = { ı: 'i', ł: 'l', đ: 'd' };

/** Lower case without accents, with ASCII digits and plain punctuation: the form that every pattern here expects. */
export function foldText(text: string): string {
  // Most text is plain ASCII, and a scan folds several for each entry.
  if (/^[ -~]*$/.test(text)) return shorten(text.trim()).replace(/ +/g, ' ').toLowerCase().trim();
  const folded = shorten(text.trim())
    // An em dash sets off the chapter's name. It makes no range or fraction.
    .replaceAll('—', ' - ')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{Nd})(?=[¼-¾⅐-⅞])/gu, ' ')
    // Unlike a hyphen, a minus sign joins nothing.
    .replace(/(?<![\p{Nd} ])−(?=\p{Nd})/gu, ' -')
    // Decomposing would join a circled or raised digit to the number before it.
    .replace(/(?<=\p{Nd})\p{No}/gu, ' ($&)')
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS_AND_ARABIC_VOWELS, '')
    .normalize('NFC')
    .replace(/[\p{Cf}\p{Cc}]/gu, '')
    .replace(/[ıłđ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(OTHER_SCRIPTS_DIGIT, toAsciiDigit)
    .replace(/\u066b/g, '.')
    .replace(/[〜∼]/g, '~')
    .replace(/[\p{Pd}−]/gu, '-');
  return shorten(folded).trim();
}

/** Drops a number that the cut would split, as its first digits are another number. */
function shorten(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  const characters = Array.from(text.slice(0, MAX_TEXT_LENGTH));
  const lastKept = characters.findLastIndex((character) => !/[\p{N}\p{P}\p{Cs}]/u.test(character));
  return characters.slice(0, lastKept + 1).join('');
}

/** Unicode lays out each script's digits as a run from zero to nine. Some runs follow one another. */
function toAsciiDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0;
  let firstZero = codePoint;
  while (DIGIT.test(String.fromCodePoint(firstZero - 1))) firstZero -= 1;
  return String((codePoint - firstZero) % 10);
}
