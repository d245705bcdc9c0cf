import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Downtime } from '../../history/downtime.js';
import { RunningWork } from '../../runtime/running-work.js';
import { WorkLoop } from '../../runtime/work-loop.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { ScanWork } from '../scans/scan-work.js';
import { ChapterWork } from '../tasks/chapter-work.js';
import { Dispatcher } from './dispatcher.js';
import type { Claim, Work } from './work.js';

const CLAIMANT = 'embedded';

interface Line {
  work: Work;
  loop: WorkLoop;
  running: RunningWork;
  /** Those of the running claims that have given up their slots. */
  ending: Set<Claim>;
}

/** The dispatcher of a single process. No other can have a claim, so it takes them all back when it starts. */
@Injectable()
export class EmbeddedDispatcher extends Dispatcher {
  private readonly lines: Line[];

  constructor(
    scans: ScanWork,
    chapters: ChapterWork,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly downtime: Downtime,
  ) {
    super();
    this.lines = [scans, chapters].map((work) => {
      const loop = new WorkLoop(work.kind, () => this.fill(line));
      const line: Line = { work, loop, running: new RunningWork(() => loop.wake()), ending: new Set() };
      return line;
    });
  }

  async start(): Promise<void> {
    for (const { work } of this.lines) await work.takeBack();
    for (const { work, loop, running } of this.lines) {
      this.signals.on(work.kind, () => loop.wake());
      this.signals.on('revoked', (id) => running.abort(id));
      loop.start();
    }
  }

  wake(kind: Work['kind']): void {
    this.lines.find(({ work }) => work.kind === kind)?.loop.wake();
  }

  running(kind: Work['kind']): number {
    return this.lines.find(({ work }) => work.kind === kind)?.running.count ?? 0;
  }

  async stop(): Promise<void> {
    await Promise.all(this.lines.map(({ loop }) => loop.stop()));
    await Promise.all(this.lines.map(({ running }) => running.drain(this.settings.shutdownTimeoutMs)));
    await this.downtime.begin();
  }

  private async fill({ work, loop, running, ending }: Line): Promise<number | null> {
    const free = work.slots - running.count + Math.min(ending.size, work.slots);
    if (free <= 0) return null;
    const { claims, nextAt } = await work.claim(free, CLAIMANT);
    for (const claim of claims) {
      const giveUpSlot = (): void => {
        ending.add(claim);
        loop.wake();
      };
      running.start(claim.id, (signal) => claim.run(signal, giveUpSlot).finally(() => ending.delete(claim)));
    }
    return nextAt === null ? null : nextAt - this.clock.now();
  }
}
