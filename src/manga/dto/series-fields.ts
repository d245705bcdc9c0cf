import { type FieldType, integerFrom, listOf, numberFrom, oneLineUpTo, seriesUrl, textUpTo } from '../../api/fields.js';
import { LANGUAGE_CODE, normaliseLanguage } from '../../common/language.js';
import { MAX_CHAPTER_NUMBER, parseRange } from '../../chapter-numbers/ranges.js';
import { parseHttpUrl } from '../../common/urls.js';
import { isFolderOption } from '../../library/folder/names.js';

const MAX_OVERRIDES = 5000;

export const checkInterval = integerFrom(1, 525_600);
export const MAX_GROUPS = 100;
export const MAX_GROUP_LENGTH = 200;
export const groupNames = listOf(textUpTo(MAX_GROUP_LENGTH), MAX_GROUPS);
export const fallbackUrls = listOf(seriesUrl, 4);

export const MAX_TAGS = 50;
export const MAX_TAG_LENGTH = 100;
export const tag = oneLineUpTo(MAX_TAG_LENGTH);
export const tags = listOf(tag, MAX_TAGS);

export const language: FieldType = {
  expected: 'a language code such as en or pt-br',
  schema: { type: 'string', example: 'en' },
  fromText: normaliseLanguage,
  accepts: (value) => typeof value === 'string' && LANGUAGE_CODE.test(value),
};

const chapterOrRange: FieldType = {
  expected: 'a chapter number or a rising range such as "10-12"',
  schema: { oneOf: [{ type: 'number' }, { type: 'string' }] },
  accepts: (value) => parseRange(value) !== null,
};
export const ignoredChapters = listOf(chapterOrRange, 2000);

export const folder: FieldType = {
  expected: 'a path inside the library, with / between its parts, none of which is .. or a system folder',
  schema: { type: 'string', example: 'mangas/Comics/Salt and Crow' },
  fromText: (text) => text.trim().replace(/\/$/, ''),
  accepts: (value) => typeof value === 'string' && isFolderOption(value),
};

export const chapterOverrides: FieldType = {
  expected: `an object of up to ${MAX_OVERRIDES} chapter URLs, each with a chapter number, or null to ignore it`,
  schema: { type: 'object', additionalProperties: { type: 'number', nullable: true }, selfRequired: false },
  accepts(value) {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
    const isNumber = (number: unknown): boolean =>
      numberFrom(0, MAX_CHAPTER_NUMBER).accepts(number) && parseRange(number) !== null;
    const entries = Object.entries(value);
    return (
      entries.length <= MAX_OVERRIDES &&
      entries.every(([url, number]) => parseHttpUrl(url) && (number === null || isNumber(number)))
    );
  },
};
