// Seeded lives of series whose sources are untidy, and honest.
import { Random } from '../harness/random.js';

const STYLES = [
  ({ number }) => `Chapter ${number}`,
  ({ number, name }) => `Chapter ${number} - ${name}`,
  ({ number, name }) => `Vol.${Math.ceil(number / 9)} Ch.${number}: ${name}`,
  ({ number }) => `Season ${Math.ceil(number / 40)} Episode ${number}`,
  ({ number }) => `Capítulo ${number}`,
  ({ number }) => `第${number}話`,
];
const NAMES = [
  'Raw Deal',
  'The Long Road',
  'Preview of Ruin',
  'Room 1408',
  'Season of Rain',
  'Spoiler Alert',
  'Part 2',
  'Home',
];
const EXTRAS = ['Side Story', 'Notice', 'Afterword', 'Special'];
const SCANS = 12;

/** Each scan's `{ title, items }`. An item also has its `pageCount`. `isMoved` says that all addresses are new. */
export function* ordinaryHistory(seed) {
  const random = new Random(seed);
  const usualPages = random.pick([1, 4, 18, 45]);
  let [style, title, scheme] = [random.pick(STYLES), 'Salt and Crow', 'chapter'];
  let number = random.pick([-1, 0, 0, 0, 0, 150]);
  let isMoved = false;
  const entries = [];

  const release = () => {
    const add = (entry) => entries.push({ id: entries.length, name: random.pick(NAMES), ...entry });
    number += random.chance(0.02) ? random.integer(2, 4) : 1;
    const pageCount = Math.ceil(usualPages * random.between(0.5, 1.5));
    add({ number, pageCount, groups: ['Owl'] });
    if (random.chance(0.05)) add({ number, pageCount, groups: ['Ink'] });
    if (random.chance(0.04)) add({ number: number + 0.5, pageCount: random.integer(1, 6), groups: ['Owl'] });
    if (random.chance(0.02)) add({ extra: random.pick(EXTRAS), pageCount: 1, groups: ['Owl'] });
  };

  for (let left = random.pick([1, 5, 30, 120]); left > 0; left--) release();
  for (let scan = 0; scan < SCANS; scan++) {
    yield {
      title,
      isMoved,
      items: entries
        .filter(({ isGone }) => !isGone)
        .map((entry) => ({
          title: entry.extra ?? style(entry),
          slug: `${scheme}-${entry.number ?? 'extra'}-x${entry.id}${entry.version ?? ''}`,
          groups: entry.groups,
          pageCount: entry.pageCount,
        })),
    };
    for (let left = random.pick([0, 1, 1, 1, 2, 10]); left > 0; left--) release();
    if (random.chance(0.02)) title = `${random.pick(NAMES)} ${scan}`;
    isMoved = random.chance(0.02);
    if (isMoved) scheme = `${scheme}-r`;
    if (random.chance(0.02)) style = random.pick(STYLES);
    if (random.chance(0.05)) random.pick(entries).version = `v${scan}`;
    if (random.chance(0.03) && entries.length > 3) random.pick(entries.slice(0, -1)).isGone = true;
  }
}
