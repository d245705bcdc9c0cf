import type { ChapterMark, SeriesView } from '../api/schema';

export type ChapterStatus = ChapterMark['status'];

export const STATUS_NAMES: Record<ChapterStatus, string> = {
  present: 'Present',
  waiting: 'Waiting',
  failed: 'Failed',
  damaged: 'Damaged',
  held: 'Held for review',
  delayed: 'Delayed',
  missing: 'Not fetched yet',
  unavailable: 'Missing at the source',
  rejected: 'Rejected',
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
export function toCells(marks: readonly ChapterMark[], series: SeriesView): Cell[] {
  // A number that is in doubt leaves no gap below it.
  const highest =
    marks.findLast(
      (mark) => standsForWhole(mark.chapter_number) && mark.status !== 'held' && mark.status !== 'rejected',
    )?.chapter_number ?? 0;
  return marks.flatMap(({ chapter_number: number, status }, index) => {
    const cell = { label: String(number), status, size: 1, position: index + 1 };
    const before = marks[index - 1]?.chapter_number ?? number;
    const [first, last] = [Math.floor(before) + 1, Math.floor(number) - Number(standsForWhole(number))];
    if (first > last || last > highest) return [cell];
    return [...gapCells(first, last, series), cell];
  });
}

/** The parts of a gap that are not wanted are not missing. */
function gapCells(first: number, last: number, series: SeriesView): Cell[] {
  const ignored = series.ignored_chapters.map((written) => String(written).split(/[-–]/).map(Number));
  const runs: { from: number; to: number; status: ChapterStatus }[] = [];
  for (let number = first; number <= last; number++) {
    const isLeftOut =
      number < (series.start_chapter ?? 0) || ignored.some(([from = 0, to = from]) => number >= from && number <= to);
    const [status, run] = [isLeftOut ? 'ignored' : 'unavailable', runs.at(-1)] as const;
    if (run?.status === status) run.to = number;
    else runs.push({ from: number, to: number, status });
  }
  return runs.map(({ from, to, status }) => ({
    label: from === to ? `${from}` : `${from}–${to}`,
    status,
    size: to - from + 1,
  }));
}
