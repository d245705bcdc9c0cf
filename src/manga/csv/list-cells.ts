import { UnreadableCellError } from './errors.js';

type SplitList = (text: string) => unknown[];

/** `[Anon] Scans` is a name, but this was meant to be JSON. */
const JSON_LIST_START = /^\[\s*["']/;
const NEEDS_JSON = /[,\p{Cc}\p{Cs}]|^\s*\[/u;
/** A comma or semicolon can be part of a URL, so it separates only where another URL follows. */
const BETWEEN_URLS = /[,;]?(?:[\s|]|$)|[,;](?=https?:\/\/|[\w-]+(?:\.[\w-]+)+\/)/i;
const CHAPTER_NUMBER = /^\d+(?:\.\d+)?$/;
/** 10,5 may be one chapter or two. */
const DECIMAL_COMMA = /(?:^|-)\d+,(?:\d|25|75)(?:-|$)/;

/** A list is a JSON array, or items with separators between them. */
export function readList(cell: string, split: SplitList): unknown[] {
  const text = cell.trim();
  const json = text.startsWith('[') ? parseJson(text) : undefined;
  if (Array.isArray(json)) return json;
  if (JSON_LIST_START.test(text)) throw new UnreadableCellError('is no JSON list. Write ["a","b"] or a|b.');
  return split(text);
}

/** `a|b` is easier to edit, so JSON is kept for the lists that would not read back from it. */
export function writeList(items: unknown, split: SplitList): string {
  const json = JSON.stringify(items);
  const joined = Array.isArray(items) ? items.join('|') : json;
  const readsBack = !NEEDS_JSON.test(joined) && JSON.stringify(split(joined)) === json;
  return readsBack ? joined : json;
}

/** Splits at the strongest separator present, so that `Ink, Inc.|Owl` is two names. */
export function splitNames(text: string): string[] {
  const separator = [/[|\r\n]/, /;/].find((candidate) => candidate.test(text)) ?? ',';
  return splitAt(text, separator);
}

export function splitUrls(text: string): string[] {
  return splitAt(text, BETWEEN_URLS);
}

export function splitChapters(text: string): (number | string)[] {
  const tidy = text.replace(/\s+/g, ' ').replace(/ ?[-–—] ?/g, '-');
  const parts = splitAt(tidy, /, |[ |;]/);
  if (parts.some((part) => DECIMAL_COMMA.test(part))) {
    throw new UnreadableCellError('can be read in two ways. Write 10.5 for one chapter, or 10|5 for two.');
  }
  const items = parts.flatMap((part) => splitAt(part, ','));
  return items.map((item) => (CHAPTER_NUMBER.test(item) ? Number(item) : item));
}

/** Undefined if the text is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function splitAt(text: string, separator: RegExp | string): string[] {
  const items = text.split(separator).map((item) => item.trim());
  return items.filter((item) => item !== '');
}
