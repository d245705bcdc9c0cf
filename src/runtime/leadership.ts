import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { type Pass, WorkLoop } from './work-loop.js';

/** Whether this process does the work that is done once for all: timers, jobs and deliveries. Alone, it always does. */
@Injectable()
export class Leadership extends EventEmitter<{ gained: [] }> {
  /** In `performance.now()`. */
  private termEndsMs: number;

  constructor({ databaseUrl }: Settings) {
    super();
    this.termEndsMs = databaseUrl ? 0 : Infinity;
  }

  isLeader(): boolean {
    return performance.now() < this.termEndsMs;
  }

  /** @deprecated Use `isLeader`. */
  isHeld(): boolean {
    return this.isLeader();
  }

  /** In a fleet, each heartbeat renews or ends the term. */
  leadUntil(termEndsMs: number): void {
    this.termEndsMs = termEndsMs;
  }

  /** A loop that makes its passes only while this process leads. */
  loop(name: string, pass: Pass): WorkLoop {
    const loop = new WorkLoop(name, () => (this.isLeader() ? pass() : Promise.resolve(null)));
    this.on('gained', () => loop.wake());
    return loop;
  }
}
