import { foldText } from './fold-text.js';
import { UNITS } from './words.js';

/** Folding turns "½" into "1⁄2". With a plain slash, only a half is taken for a fraction: "2/3" is a part of three. */
const FRACTIONS = [/(?:(\d+) )?(\d+)⁄(\d+)/g, /(?:(\d+) |(?<=#))(1)\/(2)(?!\d)/g];
const JAPANESE_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{scx=Katakana}]`;
const KNOWN_UNIT = `[${UNITS.chapter}${UNITS.episode}${UNITS.instalment}${UNITS.volume}${UNITS.other}]`;
/** Editions, arcs and seasons. */
const NO_CHAPTER_COUNTER = foldText('[版弾編篇刷]|シーズン|シリーズ|クール|パート');
/** A series may count its chapters in anything: 第12羽, 12皿目, 其の12. In 第7王子, the number is part of a word. */
const OWN_COUNTER = new RegExp(
  [
    String.raw`第 ?([\d.]+) ?(?!${KNOWN_UNIT}|${NO_CHAPTER_COUNTER})(?:\p{sc=Han}|\p{scx=Katakana}+)(?!\p{L})`,
    String.raw`(?<![\p{L}\d.])第?([\d.]+)(?![${UNITS.chapter}${UNITS.volume}年人代])${JAPANESE_LETTER}{1,3}?[目め](?!\p{L})`,
    String.raw`(?:其[のノ之]|^その) ?([\d.]+)`,
  ].join('|'),
  'gu',
);

/** Stands for a series' own counter, which is weaker evidence than a word that is known. */
export const COUNTER_MARK = '§';

/** Rewrites a folded text's short and special ways of writing a number into those that the patterns know. */
export function spellOutShorthand(text: string): string {
  return (
    FRACTIONS.reduce((spelled, fraction) => spelled.replace(fraction, toDecimal), text)
      // "Cover to cover", a scanner's tag.
      .replace(/(?<![\p{L}\d])c2c(?![\p{L}\d])/gu, 'scan')
      .replace(/(?<!\p{L})(s\d{1,3}) ?e(?=\d)/gu, '$1 ep')
      .replace(/(?<=\d)~(?=\d)/g, '-')
      .replace(/(?<=\d)v\d+/g, '')
      .replace(OWN_COUNTER, `${COUNTER_MARK}$1$2$3 `)
  );
}

/** A third has no decimal, so it becomes something that is no single number. */
function toDecimal(_match: string, whole = '0', numerator: string, denominator: string): string {
  const value = String(Number(whole) + Number(numerator) / Number(denominator));
  return /^\d+(?:\.\d{1,3})?$/.test(value) ? value : `${whole}.0.0`;
}
