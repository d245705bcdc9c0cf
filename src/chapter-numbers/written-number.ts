import { MAX_CHAPTER_NUMBER } from './ranges.js';

export interface ChapterNumber {
  value: number;
  /** In ASCII digits without leading zeros. It tells 3.1 from 3.10, and 10 from 10a, although their values are equal. */
  written: string;
}

const MAX_FRACTION_DIGITS = 3;

/** A pattern for digits and all that is joined to them: `12`, `12.5`, `12,5`, `12-13`, `12a`, `12.a`. */
export const WRITTEN_NUMBER = String.raw`\d+(?:(?:[.,]|-(?=\d+(?!\d|st|nd|rd|th)))\d+)*(?:\.?[a-h](?![\p{L}\d'’]))?`;

/** Reads a match of WRITTEN_NUMBER. Null if it is no single number, as a date is not. */
export function readWrittenNumber(text: string): ChapterNumber | 'range' | null {
  const letter = /[a-h]$/.exec(text)?.[0] ?? '';
  const digits = text.replace(/\.?[a-h]$/, '').replace(/^([1-9]),(?=\d{3}(?!\d))/, '$1');

  const [, from, to] = /^(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)$/.exec(digits) ?? [];
  if (Number(from) < Number(to)) return 'range';
  // "c012-012" is a range of one. With fewer digits, "5-5" is 5.5.
  if (from === to && /^\d{3,}$/.test(from ?? '')) return toChapterNumber(from ?? '');

  const [, whole, separator, fraction = ''] = /^(\d+)(?:([.,-])(\d+))?$/.exec(digits) ?? [];
  if (whole === undefined) return null;
  if (separator === ',' && fraction.length > 1 && Number(fraction) === Number(whole) + 1) return 'range';
  // "1.000" is a thousand in much of Europe.
  if (fraction === '000') return null;
  // So many digits are a post id.
  return toChapterNumber(whole, fraction.length > MAX_FRACTION_DIGITS ? '' : fraction, letter);
}

export function toChapterNumber(whole: string, fraction = '', letter = ''): ChapterNumber | null {
  const unpadded = whole.replace(/^0+(?=\d)/, '');
  const decimal = fraction === '' ? unpadded : `${unpadded}.${fraction}`;
  const value = Number(decimal);
  return value <= MAX_CHAPTER_NUMBER ? { value, written: decimal + letter } : null;
}

/** A number that went through a 32-bit float, as Mihon's do, comes back with a tail: 10.1 as 10.100000381469727. */
export function withoutFloatNoise(text: string): string {
  if (!/^\d+\.\d{5,}$/.test(text)) return text;
  return String(Number(Number(text).toFixed(MAX_FRACTION_DIGITS)));
}
