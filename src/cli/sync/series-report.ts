import type { Notice } from '../../model/notice.js';
import { describeRanges, toRanges } from '../../chapter-numbers/ranges.js';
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
    ...notices.slice(0, NOTICES_SHOWN).map(({ message }) => `Notice: ${message}`),
    notices.length > NOTICES_SHOWN && `--json lists all ${notices.length} notices.`,
  ];
  const lines = details.filter((line) => typeof line === 'string').map((line) => `  ${printable(line)}`);
  return [`${printable(title)}: ${headlineOf(report)}`, ...lines].join('\n');
}

function headlineOf({ outcome, fetched, in_library: inLibrary }: SeriesReport): string {
  if (fetched.length > 0) {
    return `fetched ${counted(fetched.length, 'chapter')} (${describeRanges(toRanges(fetched))}).`;
  }
  if (outcome !== 'complete') return 'nothing was fetched.';
  return inLibrary > 0 ? 'up to date.' : 'the source has no chapters that can be fetched. Check --language and --from.';
}
