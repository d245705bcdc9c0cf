import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { withoutMarkdown } from './without-markdown.js';

const SEEDED = { seed: 20261229, numRuns: 300 };

const STYLES = [
  (word: string) => word,
  (word: string) => `**${word}**`,
  (word: string) => `*${word}*`,
  (word: string) => `||${word}||`,
  (word: string) => `[b]${word}[/b]`,
  (word: string) => `[${word}](https://comics.example/)`,
  (word: string) => `[url=https://comics.example/]${word}[/url]`,
];
const word = fc.constantFrom('salt', 'Crow', 'café', '漫画', 'R&D', '<King>');

it('keeps every word, however each is marked up', () => {
  const parts = fc.array(fc.tuple(word, fc.constantFrom(...STYLES)), { maxLength: 12 });
  const property = fc.property(parts, (styled) => {
    const summary = ['The', ...styled.map(([text, style]) => style(text))].join(' ');
    expect(withoutMarkdown(summary)).toBe(['The', ...styled.map(([text]) => text)].join(' '));
  });
  fc.assert(property, SEEDED);
});

it('gives trimmed text with no blank line, whatever the markup', () => {
  const pieces = fc.constantFrom(...'*_~|[]()<>#`\\&!- \n5a', '[b]', '<br>', '&#0;', '```', '---');
  const property = fc.property(fc.string({ unit: pieces, maxLength: 40 }), (summary) => {
    expect(withoutMarkdown(summary)).not.toMatch(/^\s|\n\n|\s$/);
  });
  fc.assert(property, SEEDED);
});
