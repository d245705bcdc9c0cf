import type { Progress } from '../../sync/index.js';
import { counted, cutToWidth, padToWidth, printable, widthOf } from '../layout.js';
import type { Output } from '../output.js';

const BAR_WIDTH = 24;
const MAX_TITLE_WIDTH = 32;
const MAX_BARS = 10;
const USUAL_SIZE = { columns: 80, rows: 24 };

/** A series that still has work to do. */
interface ProgressRow {
  id: string;
  title: string;
  progress: Progress;
  waitingFor: string | undefined;
}

/** Bars that are redrawn in place on a terminal, and plain lines anywhere else. */
export class ProgressDisplay {
  private readonly stream: NodeJS.WriteStream;
  private readonly hasBars: boolean;
  private readonly announced = new Set<string>();
  private bars: string[] = [];
  private isClosed = false;

  constructor(private readonly output: Output) {
    this.stream = output.progressStream;
    this.hasBars = this.stream.isTTY && process.env.TERM !== 'dumb';
  }

  update(rows: readonly ProgressRow[]): void {
    if (this.hasBars) this.draw(this.barsFor(rows));
    else rows.forEach((row) => this.announce(row));
  }

  chapterSaved(title: string, chapterNumber: number): void {
    if (!this.hasBars) this.note(`${title}: saved chapter ${chapterNumber}.`);
  }

  /** A line that stays, above the bars. */
  note(line: string): void {
    if (this.isClosed) return;
    const { bars } = this;
    this.draw([]);
    this.output.progress(printable(line));
    this.draw(bars);
  }

  close(): void {
    this.draw([]);
    this.isClosed = true;
  }

  private announce({ id, title, progress, waitingFor }: ProgressRow): void {
    if (progress.total > 0) this.noteOnce(id, `${title}: ${counted(progress.total, 'chapter')} to fetch.`);
    if (waitingFor) this.noteOnce(waitingFor, `Waiting: ${waitingFor}`);
  }

  private noteOnce(subject: string, line: string): void {
    if (!this.announced.has(subject)) this.note(line);
    this.announced.add(subject);
  }

  /** Kept within the screen, since a line that wraps or scrolls away cannot be drawn over. */
  private barsFor(rows: readonly ProgressRow[]): string[] {
    const room = Math.min(MAX_BARS, Math.max((this.stream.rows || USUAL_SIZE.rows) - 2, 1));
    const shown = rows.slice(0, room);
    const titleWidth = Math.min(MAX_TITLE_WIDTH, Math.max(...shown.map(({ title }) => widthOf(title))));
    const lines = shown.map((row) => {
      const title = padToWidth(cutToWidth(printable(row.title), titleWidth), titleWidth);
      return `${title}  ${stateOf(row)}`;
    });
    if (rows.length > room) lines.push(`and ${rows.length - room} more`);
    return lines.map((line) => cutToWidth(line, (this.stream.columns || USUAL_SIZE.columns) - 1));
  }

  private draw(bars: string[]): void {
    if (bars.join('\n') === this.bars.join('\n')) return;
    this.stream.cursorTo(0);
    this.stream.moveCursor(0, -this.bars.length);
    this.stream.clearScreenDown();
    this.stream.write(bars.map((bar) => `${bar}\n`).join(''));
    this.bars = bars;
  }
}

function stateOf({ progress: { total, completed, failed }, waitingFor }: ProgressRow): string {
  const waiting = waitingFor ? `  waiting: ${printable(waitingFor)}` : '';
  if (total === 0) return `scanning${waiting}`;
  const filled = Math.floor((BAR_WIDTH * (completed + failed)) / total);
  const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
  return `${bar}  ${completed}/${total}${failed > 0 ? `, ${failed} failed` : ''}${waiting}`;
}
