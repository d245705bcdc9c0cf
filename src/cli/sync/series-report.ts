import { describeRanges, toRanges } from '../../chapter-numbers/ranges.js';
import { lacksIn, type Notice } from '../../model/notice.js';
import type { ReviewReason } from '../../model/review.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { counted, printable } from '../layout.js';

const NOTICES_SHOWN = 5;

/** How one series fared. `--json` prints it as it is. */
export interface SeriesReport {
  url: string;
  title: string;
  outcome: 'complete' | 'failed' | 'unavailable' | 'interrupted';
  /** Why the scan failed, or the work stopped. */
  error: string | null;
  folder: string | null;
  fetched: number[];
  failed: { chapter_number: number; error: string | null }[];
  /** Missing chapters that were neither fetched nor given up. */
  remaining: number;
  in_library: number;
  notices: Notice[];
  /** What was doubted and not fetched, with the flag that would fetch it. */
  left_out: { reason: ReviewReason; message: string; chapter_numbers: number[]; flag: string }[];
}

export function exitCodeOf(reports: readonly SeriesReport[]): ExitCode {
  if (reports.some(({ outcome }) => outcome === 'failed')) return EXIT.failed;
  return reports.every(({ outcome }) => outcome === 'complete') ? EXIT.ok : EXIT.unavailable;
}

export function describeReport(report: SeriesReport): string {
  const { title, outcome, error, folder, failed, remaining, notices } = report;
  const details = [
    folder && `${counted(report.in_library, 'chapter')} in ${folder}`,
    error,
    ...failed.map((chapter) => `Chapter ${chapter.chapter_number} failed. ${chapter.error ?? ''}`),
    remaining > 0 && `${counted(remaining, 'chapter')} still missing.`,
    outcome === 'interrupted' && 'Interrupted. Run the same command to carry on.',
    outcome === 'unavailable' && 'Run the same command later to carry on.',
    ...report.left_out.map(
      ({ message, chapter_numbers, flag }) =>
        `Left out: ${describeRanges(toRanges(chapter_numbers))}. ${message} If so, add ${flag}.`,
    ),
    notices.some(({ kind }) => kind === 'unnumbered') &&
      'Entries with no number were left out. To fetch them, add --extras between.',
    ...notices.slice(0, NOTICES_SHOWN).map(({ message }) => `Notice: ${message}`),
    notices.length > NOTICES_SHOWN && `--json lists all ${notices.length} notices.`,
  ];
  const lines = details.filter((line) => typeof line === 'string').map((line) => `  ${printable(line)}`);
  return [`${printable(title)}: ${headlineOf(report)}`, ...lines].join('\n');
}

function headlineOf({ outcome, fetched, in_library: inLibrary, left_out: leftOut, notices }: SeriesReport): string {
  if (fetched.length > 0) {
    return `fetched ${counted(fetched.length, 'chapter')} (${describeRanges(toRanges(fetched))}).`;
  }
  if (outcome !== 'complete') return 'nothing was fetched.';
  if (leftOut.length > 0 || (inLibrary > 0 && lacksIn(notices).length > 0)) {
    return 'nothing was fetched, and some chapters are lacking.';
  }
  return inLibrary > 0 ? 'up to date.' : 'the source has no chapters that can be fetched. Check --language and --from.';
}
