import { expect, it } from '@jest/globals';
import { completeList } from './complete-list.js';

const down = (from, to) => Array.from({ length: from - to + 1 }, (_, index) => from - index);
const KNOWN = down(100, 1);
const without = (list, gone) => list.filter((entry) => entry !== gone);

it.each([
  { name: 'is unchanged', now: KNOWN, isCompleted: true },
  { name: 'has grown at its start', now: down(103, 1), isCompleted: true },
  { name: 'has lost an entry of its first page', now: without(KNOWN, 99), isCompleted: true },
  { name: 'has lost an entry further down', now: without(KNOWN, 5), isCompleted: false },
  { name: 'has gained one further down', now: [...down(100, 6), 5.5, ...down(5, 1)], isCompleted: false },
  { name: 'has a release and a hole', now: without(down(101, 1), 5), isCompleted: false },
  { name: 'has more new entries than a page', now: down(125, 1), isCompleted: false },
  { name: 'has other entries', now: down(300, 201), isCompleted: false },
])('a list that $name', ({ now, isCompleted }) => {
  expect(completeList(now.slice(0, 20), KNOWN, now.length, String)).toEqual(isCompleted ? now : null);
});

it('joins a list with no total where its entries are as they were', () => {
  expect(completeList(down(102, 83), KNOWN, null, String)).toEqual(down(102, 1));
  expect(completeList(down(116, 97), KNOWN, null, String)).toBeNull();
});
