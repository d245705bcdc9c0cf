import { expect, it } from '@jest/globals';
import { chaptersAround } from './partial-lists.js';

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

function backend(numbers, compare = (a, b) => b - a) {
  const chapters = numbers.toSorted(compare).map((number) => ({ number, id: `${number}` }));
  const asked = [];
  const read = (page) => {
    asked.push(page);
    const counts = { total: chapters.length, pageCount: Math.ceil(chapters.length / 100) };
    return Promise.resolve({ chapters: chapters.slice((page - 1) * 100, page * 100), ...counts });
  };
  return { read, asked };
}

it.each([
  { name: 'evenly spread', numbers: upTo(2000), mostPages: 4 },
  { name: 'with a wild one', numbers: [...upTo(2000), 90_000], mostPages: 4 },
  {
    name: 'with a long gap',
    numbers: upTo(2000).map((number) => (number > 1000 ? number + 5000 : number)),
    mostPages: 12,
  },
])('tells whether a number is among 2,000 that are $name', async ({ numbers, mostPages }) => {
  for (const number of [0, ...numbers.filter((one) => one % 50 <= 1).map((one) => one + 0.5)]) {
    for (const isThere of [true, false]) {
      const { read, asked } = backend(isThere ? [...numbers, number] : numbers);
      expect((await chaptersAround(read, number)).some((chapter) => chapter.number === number)).toBe(isThere);
      expect(asked.length).toBeLessThanOrEqual(mostPages);
    }
  }
});

it.each([
  { name: 'as text', compare: (a, b) => `${b}`.localeCompare(`${a}`) },
  { name: 'upwards', compare: (a, b) => a - b },
])('cannot tell if the backend sorts $name', async ({ compare }) => {
  expect(await chaptersAround(backend(upTo(2000), compare).read, 10.5)).toBeNull();
});
