import { UNITS } from './words.js';

const VULGAR_FRACTION = /(?:(\d+) )?(\d+)⁄(\d+)|(?<=#)()(1)\/(2)(?!\d)|(\d+) (1)\/(2)(?!\d)/g;
const JAPANESE_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{scx=Katakana}]`;
const KNOWN_UNIT = `[${UNITS.chapter}${UNITS.episode}${UNITS.volume}${UNITS.other}]`;
/** A series may count its chapters in anything: 第12羽, 12皿目, 其の12. */
const OWN_COUNTER = new RegExp(
  [
    String.raw`第 ?([\d.]+) ?(?!${KNOWN_UNIT})${JAPANESE_LETTER}`,
    String.raw`(?<![\p{L}\d.])第?([\d.]+)(?!${`[${UNITS.chapter}${UNITS.volume}]`})${JAPANESE_LETTER}{1,3}?[目め](?!\p{L})`,
    String.raw`(?:其[のノ之]|^その) ?([\d.]+)`,
  ].join('|'),
  'gu',
);

/** Rewrites a folded text's short and special ways of writing a number into those that the patterns know. */
export function spellOutShorthand(text: string): string {
  return (
    text
      // "Cover to cover", a scanner's tag.
      .replace(/(?<![\p{L}\d])c2c(?![\p{L}\d])/gu, 'scan')
      .replace(/(?<!\p{L})(s\d{1,3}) ?e(?=\d)/gu, '$1 ep')
      .replace(/(?<=\d)~(?=\d)/g, '-')
      .replace(/(?<=\d)v\d+/g, '')
      .replace(VULGAR_FRACTION, (_, ...groups: unknown[]) => toDecimal(groups.slice(0, 9)))
      .replace(OWN_COUNTER, (_, ...groups: unknown[]) => `#${String(groups.find(Boolean))} `)
  );
}

/** A third has no decimal, so it becomes something that is no single number. */
function toDecimal(groups: readonly unknown[]): string {
  const [denominator, numerator, whole = 0] = groups
    .filter((group) => group !== undefined)
    .map(Number)
    .reverse();
  const value = String(whole + (numerator ?? 0) / (denominator ?? 1));
  return /^\d+(?:\.\d{1,3})?$/.test(value) ? value : `${whole}.0.0`;
}
