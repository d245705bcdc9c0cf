import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { isNamesake, isSameName, isSequelName, likenessOf } from './compare-names.js';
import { queriesFor, readName } from './read-name.js';

const SEEDED = { seed: 20261229, numRuns: 500 };
const PIECES = [
  ...' ()[]{}_.,-:~!+&×2é漫',
  'Salt',
  'Crow',
  ', The',
  '2019',
  ' v01',
  '-03',
  'Ch. 4',
  'Digital',
  'Novel',
];

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12, size: 'max' }),
);
const title = fc
  .array(fc.constantFrom('Salt', 'and', 'Crow', 'Café', "Owl's", '漫画'), { minLength: 1, maxLength: 4 })
  .map((words) => words.join(' '));

it('reads any text as a name that is its own first reading, and can be searched for unless it is blank', () => {
  const property = fc.property(text, (written) => {
    const name = readName(written);
    expect(isSameName(name, name.readings[0] ?? '')).toBe(true);
    expect(queriesFor(name).length > 0).toBe(written.trim() !== '');
    expect(String(name.year)).toMatch(/^(?:null|(?:19|20)\d\d)$/);
  });
  fc.assert(property, SEEDED);
});

it('gives any name and title a likeness from 0 to 1', () => {
  const property = fc.property(text, text, (written, other) => {
    const likeness = likenessOf(readName(written), other);
    return likeness >= 0 && likeness <= 1;
  });
  fc.assert(property, SEEDED);
});

it('knows a title behind what a collector says of the copy', () => {
  const additions = fc.subarray([' v01-03', ' (2019)', ' (Digital)', ' [Night Owls]']);
  const property = fc.property(title, additions, (own, added) => isSameName(readName(own + added.join('')), own));
  fc.assert(property, SEEDED);
});

it('never takes another work for the one that it is named after', () => {
  const addition = fc.constantFrom(' 2', ' II', ' (Novel)', ' [Colored]', ' Season 2', ' - Side Story');
  const property = fc.property(title, addition, (own, added) => {
    const name = readName(own + added);
    expect([isSameName(name, own), isSequelName(name, own)]).toEqual([false, true]);
    expect(isNamesake(readName(own), own + added)).toBe(false);
  });
  fc.assert(property, SEEDED);
});
