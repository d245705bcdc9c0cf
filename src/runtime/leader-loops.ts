import { Injectable } from '@nestjs/common';
import { BackgroundWork } from './background-work.js';
import { Leadership } from './leadership.js';
import type { Pass, WorkLoop } from './work-loop.js';
import { WorkSignals } from './work-signals.js';

/** Makes the loops that run in one process only. */
@Injectable()
export class LeaderLoops {
  constructor(
    private readonly leadership: Leadership,
    private readonly signals: WorkSignals,
    private readonly background: BackgroundWork,
  ) {}

  /** Call it from a constructor. `drain` waits for whatever the passes have started. */
  add(
    name: string,
    signal: 'jobs' | 'deliveries' | 'watches' | 'matches',
    pass: Pass,
    drain?: () => Promise<void>,
  ): WorkLoop {
    const loop = this.leadership.loop(name, pass);
    this.signals.on(signal, () => loop.wake());

    this.background.add({ start: () => loop.start(), stop: () => loop.stop().then(drain) });
    return loop;
  }
}
