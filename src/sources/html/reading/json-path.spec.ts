import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { pathProblem, valuesAt, wholeValuesAt } from './json-path.js';

const KEYS = ['a', 'b', '0', 'length', 'toString', 'constructor'];

const { json } = fc.letrec<{ json: unknown }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 'x', ''),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie('json'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

function partsOf(value: unknown): unknown[] {
  return [value, ...(typeof value === 'object' && value !== null ? Object.values(value).flatMap(partsOf) : [])];
}

it('selects only parts of the document, by any sound path in any JSON', () => {
  const steps = [...KEYS.map((key) => `.${key}`), '.*', '[a]', '[a=x|0]', '[*!=x]', '[a.b=true]', '[=]'];
  const paths = fc.string({ unit: fc.constantFrom(...steps), maxLength: 3 }).map((rest) => `$${rest}`);
  const property = fc.property(paths, json, (path, data) => {
    expect(pathProblem(path)).toBeNull();
    const parts = partsOf(data);
    expect(wholeValuesAt(path, data).filter((value) => !parts.includes(value))).toEqual([]);
  });
  fc.assert(property, { seed: 20261229, numRuns: 2000 });
});

it('takes an object for none of the values that a condition names, whatever its keys', () => {
  const items = [{ kind: { toString: 'x' } }, { kind: 'x' }];
  expect(valuesAt('$[kind=x]', items)).toEqual([items[1]]);
  expect(valuesAt('$[kind!=x]', items)).toEqual([items[0]]);
});
