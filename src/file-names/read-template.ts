import { DEFAULT_TEMPLATE, draftName, misreadingOf, type NamedChapter } from './chapter-name.js';
import { FORBIDDEN } from './portable-name.js';
import { Template, TemplateError } from './template.js';

const MAX_LENGTH = 200;
const ANY_FIELD = /\{[^{}]*\}/g;
const TOUCHES_NUMBER = /\}\{number|\{number[^}]*\}[.,-]?[{\d]|\d\{number/i;
const OTHER_EXTENSION = /\.(?:cb[r7t]|zip|rar|7z|pdf|epub)$/i;

const SAMPLE_SERIES = 'Salt and Crow';
const SAMPLES = [7, 12.5, 112].flatMap((number): NamedChapter[] => [
  { number, volume: '3', title: 'Rain', groups: ['Night Owls'] },
  { number },
]);

/** @throws TemplateError if readers would misread its names, or two chapters could get the same. */
export function readTemplate(written: string): Template {
  const text = written.normalize('NFC').replace(/\.cbz$/i, '');
  if (text === DEFAULT_TEMPLATE.text) return DEFAULT_TEMPLATE;
  if (text.length > MAX_LENGTH) throw new TemplateError(`it is longer than ${MAX_LENGTH} characters.`);
  const template = new Template(text);
  const problem =
    problemInText(template) ??
    SAMPLES.map((one) => misreadingOf(draftName(template, SAMPLE_SERIES, one), SAMPLE_SERIES, one.number)).find(
      Boolean,
    );
  if (problem) throw new TemplateError(problem);
  return template;
}

function problemInText({ text, fields }: Template): string | undefined {
  if (!fields.includes('number')) return 'without {number}, two chapters could get one name.';
  if (TOUCHES_NUMBER.test(text)) {
    return '{number} runs into what stands beside it, so two chapters could get one name. Put a space between them.';
  }
  if (fields.slice(0, fields.indexOf('number')).includes('title')) {
    return 'readers would sort the files by their titles. Put {title} after {number}.';
  }
  const [forbidden] = text.replace(ANY_FIELD, '').match(FORBIDDEN) ?? [];
  if (forbidden === '/' || forbidden === '\\') return 'Komga would take each folder in it for a series of its own.';
  if (forbidden) return `not every system allows ${JSON.stringify(forbidden)} in a file's name.`;
  if (text.includes('..') || text.endsWith('.')) return 'Kavita refuses a path with two dots in a row.';
  if (OTHER_EXTENSION.test(text)) return 'the files are CBZ, and .cbz is added by itself.';
  return undefined;
}
