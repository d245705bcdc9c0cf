import { completeList } from '../../common/complete-list.js';
import type { LibraryChapter } from '../library.js';

// Ways to learn from a few pages of the backend's list. Each gives null where only the whole list can tell.

export interface CountedPage {
  /** Highest first, if the backend does as it is asked. */
  chapters: LibraryChapter[];
  pageCount: number;
  total: number;
}

/** Pages count from 1. */
export type ReadPage = (page: number) => Promise<CountedPage | null>;

/** The whole list, if its first page and its total agree with what is known. */
export async function completeFromNewest(
  read: ReadPage,
  known: readonly LibraryChapter[],
): Promise<LibraryChapter[] | null> {
  const first = await read(1);
  if (!first) return null;
  if (first.chapters.length === first.total) return first.chapters.toReversed();
  const highestFirst = known.toSorted((a, b) => b.number - a.number);
  return completeList(first.chapters, highestFirst, first.total, ({ number }) => `${number}`)?.reverse() ?? null;
}

/** The page on which this number is, or would be. Numbers are about evenly spread, so it is mostly the first one tried. */
export async function chaptersAround(read: ReadPage, number: number): Promise<LibraryChapter[] | null> {
  const first = await read(1);
  if (!first || first.chapters.length === first.total) return first?.chapters ?? null;
  // It is on none of the pages up to `higher`, and on none from `lower`.
  let [higher, lower] = [
    { page: 0, number: Infinity },
    { page: first.pageCount + 1, number: 0 },
  ];
  for (let page = 1; ;) {
    const found = page === 1 ? first : await read(page);
    const numbers = found?.chapters.map((chapter) => chapter.number) ?? [];
    const [top, bottom] = [numbers[0], numbers.at(-1)];
    if (found?.total !== first.total || top === undefined || bottom === undefined) return null;
    if (!isFalling([higher.number, ...numbers, lower.number])) return null;
    if (number <= top && number >= bottom) return found.chapters;
    if (number < bottom) higher = { page, number: bottom };
    else lower = { page, number: top };
    const pagesBetween = lower.page - higher.page - 1;
    if (pagesBetween <= 0) return [];
    const share = (higher.number - number) / (higher.number - lower.number);
    page = higher.page + 1 + Math.min(Math.floor(share * pagesBetween), pagesBetween - 1);
  }
}

function isFalling(numbers: readonly number[]): boolean {
  return numbers.every((number, index) => number <= (numbers[index - 1] ?? Infinity));
}
