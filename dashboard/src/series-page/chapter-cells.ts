import type { ChapterMark } from '../api/schema';

export type ChapterStatus = ChapterMark['status'];

export const STATUS_NAMES: Record<ChapterStatus, string> = {
  present: 'Present',
  waiting: 'Waiting',
  failed: 'Failed',
  damaged: 'Damaged',
  missing: 'Not fetched yet',
  unavailable: 'Missing at the source',
  ignored: 'Ignored',
};

export interface Cell {
  /** A number, or for a gap the range. */
  label: string;
  status: ChapterStatus;
  /** The chapters that it stands for. */
  size: number;
  /** In the list of chapters, from 1. A gap has none. */
  position?: number;
}

/** As in the server's notices of gaps: a first part (7.1) stands for its chapter, and an extra (7.5) does not. */
const standsForWhole = (number: number): boolean => /^\d+(\.1)?$/.test(String(number));

/** A cell for each chapter, and one for each run of whole numbers that nobody has between two that exist. */
export function toCells(marks: readonly ChapterMark[]): Cell[] {
  const highest = marks.findLast((mark) => standsForWhole(mark.chapter_number))?.chapter_number ?? 0;
  return marks.flatMap(({ chapter_number: number, status }, index) => {
    const cell = { label: String(number), status, size: 1, position: index + 1 };
    const before = marks[index - 1]?.chapter_number ?? number;
    const [first, last] = [Math.floor(before) + 1, Math.floor(number) - Number(standsForWhole(number))];
    if (first > last || last > highest) return [cell];
    return [
      { label: first === last ? `${first}` : `${first}–${last}`, status: 'unavailable', size: last - first + 1 },
      cell,
    ];
  });
}
