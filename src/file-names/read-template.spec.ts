import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { nameChapter } from './chapter-name.js';
import { readTemplate } from './read-template.js';
import { type Template, TemplateError } from './template.js';

const FIELDS = ['{series}', '{title}', ' [{group}]', ' v{volume:00}', '{volume}', '{number}', '{nope}'];
const NUMBERS = [0, 1, 1.1, 1.5, 10, 11, 15, 100.25];

function readOrNull(written: string): Template | null {
  try {
    return readTemplate(written);
  } catch (error) {
    if (error instanceof TemplateError) return null;
    throw error;
  }
}

it('refuses any text with a reason, or makes of it a template that gives each chapter its own portable name', () => {
  const text = fc.string({ unit: fc.constantFrom(...FIELDS, ...' {}()[].-_/:$&1x巻', ' - ', '.cbz'), maxLength: 3 });
  const number = fc.constantFrom(' c{number:000}', ' Ch. {number} ', ' {number}', '');
  const written = fc.oneof(
    { weight: 9, arbitrary: fc.tuple(text, number, text).map((parts) => parts.join('')) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  );
  let accepted = 0;
  const property = fc.property(
    written,
    fc.constantFrom({}, { volume: '1', title: '1', groups: ['5'] }),
    (one, rest) => {
      const template = readOrNull(one);
      if (!template) return;
      accepted++;
      const names = NUMBERS.map((value) => nameChapter(template, 'Salt and Crow', { ...rest, number: value }));
      expect(new Set(names).size).toBe(NUMBERS.length);
      for (const name of names) expect(name).toMatch(/^(?!\.)[^<>:"/\\|?*]+\.cbz$/);
    },
  );
  fc.assert(property, { seed: 20261229, numRuns: 1000 });
  expect(accepted).toBeGreaterThan(50);
});
