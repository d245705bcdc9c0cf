import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';

const PAUSE_AFTER_ERROR_MS = 1000;

interface Run {
  id: string;
  controller: AbortController;
  ended: Promise<void>;
}

/** The work that this process has in flight, so that it can be counted, aborted and waited for. */
export class RunningWork {
  private readonly logger = new Logger(RunningWork.name);
  private readonly runs = new Set<Run>();

  constructor(private readonly onEnded: () => void) {}

  get count(): number {
    return this.runs.size;
  }

  has(id: string): boolean {
    return [...this.runs].some((run) => run.id === id);
  }

  ids(): Set<string> {
    return new Set([...this.runs].map(({ id }) => id));
  }

  /** Gives a promise of its end, which never fails. */
  run(id: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = new AbortController();
    const ended = work(controller.signal)
      .catch(async (error: unknown) => {
        this.logger.error(error);
        // Its place stays taken for a moment, or what has just failed would be started again at once.
        await sleep(PAUSE_AFTER_ERROR_MS);
      })
      .finally(() => {
        this.runs.delete(run);
        this.onEnded();
      });
    const run = { id, controller, ended };
    this.runs.add(run);
    return ended;
  }

  start(id: string, work: (signal: AbortSignal) => Promise<void>): void {
    void this.run(id, work);
  }

  abort(id: string): void {
    for (const run of this.runs) {
      if (run.id === id) run.controller.abort();
    }
  }

  /** Lets the work finish for up to `timeoutMs`, then aborts the rest and waits for it to unwind. */
  async drain(timeoutMs: number): Promise<void> {
    const allEnded = Promise.all([...this.runs].map((run) => run.ended));
    await Promise.race([allEnded, sleep(timeoutMs, undefined, { ref: false })]);
    for (const run of this.runs) run.controller.abort();
    await allEnded;
  }
}
