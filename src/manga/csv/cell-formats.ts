import { UnreadableCellError } from './errors.js';
import { parseJson, readList, splitChapters, splitNames, splitUrls, writeList } from './list-cells.js';
import { problemWithUrl } from './looks-like-url.js';
import { readNumber, readWholeNumber, writeNumber } from './number-cells.js';

/** How one kind of value is kept in a cell. */
export interface CellFormat {
  /**
   * Takes a cell that is not blank. One that it makes nothing of stays text, for validation to refuse.
   * @throws UnreadableCellError if it can say better what is wrong.
   */
  read(cell: string): unknown;
  write(value: unknown): string;
}

// Spreadsheets save TRUE and FALSE in their user's language.
const YES = new Set('true t yes y 1 1.0 on x ✓ ✔ wahr ja vrai oui verdadero verdadeiro vero waar sí si sim'.split(' '));
const NO = new Set('false f no n 0 0.0 off falsch nein faux non falso onwaar nee não'.split(' '));
/** These come along unseen when text is copied from a web page. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;

export const freeText: CellFormat = { read: (cell) => cell, write: String };
export const code: CellFormat = { read: readCode, write: String };
export const url: CellFormat = { read: readUrl, write: String };
export const id: CellFormat = { read: readId, write: String };
export const yesOrNo: CellFormat = { read: readYesOrNo, write: String };
export const wholeNumber: CellFormat = { read: readWholeNumber, write: writeNumber };
export const decimalNumber: CellFormat = { read: readNumber, write: writeNumber };
export const nameList = listFormat(splitNames);
export const urlList: CellFormat = { ...listFormat(splitUrls), read: readUrls };
export const chapterList = listFormat(splitChapters);
export const overrides: CellFormat = { read: readOverrides, write: (value) => JSON.stringify(value) };

function listFormat(split: (text: string) => unknown[]): CellFormat {
  return { read: (cell) => readList(cell, split), write: (items) => writeList(items, split) };
}

export function withoutInvisibles(text: string): string {
  return text.replace(INVISIBLE, '');
}

function readCode(cell: string): string {
  return withoutInvisibles(cell).trim();
}

function readId(cell: string): string {
  if (!isOtherId(cell)) return readCode(cell);
  throw new UnreadableCellError('is no UUID. If the column has ids of your own, put # before its heading.');
}

/** Such as a row's number. It is too short to be a mistyped UUID. */
export function isOtherId(cell: string): boolean {
  return cell.trim().length < 20;
}

function readUrl(cell: string): string {
  const text = readCode(cell);
  const problem = problemWithUrl(text);
  if (problem) throw new UnreadableCellError(problem);
  return text;
}

function readUrls(cell: string): unknown[] {
  const items = readList(withoutInvisibles(cell), splitUrls);
  for (const item of items) {
    if (typeof item !== 'string') continue;
    const problem = problemWithUrl(item.trim());
    if (problem) throw new UnreadableCellError(problem, item);
  }
  return items;
}

function readYesOrNo(cell: string): boolean | string {
  const word = readCode(cell).toLowerCase();
  if (YES.has(word)) return true;
  return NO.has(word) ? false : cell;
}

function readOverrides(cell: string): unknown {
  const json = parseJson(cell.trim());
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json;
  throw new UnreadableCellError('is no JSON object. Write {"https://comics.example/extra": 10.5}.');
}
