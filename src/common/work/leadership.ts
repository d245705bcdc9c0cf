import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { type Look, WorkLoop } from './work-loop.js';

/** Whether this process does the work that is done once for all: timers, jobs and deliveries. Alone, it always does. */
@Injectable()
export class Leadership extends EventEmitter<{ gained: [] }> {
  /** A fleet replaces this with a look at its lease. */
  isHeld: () => boolean = () => true;

  /** A loop that looks only while this process leads. */
  loop(name: string, look: Look): WorkLoop {
    const loop = new WorkLoop(name, () => (this.isHeld() ? look() : Promise.resolve(null)));
    this.on('gained', () => loop.wake());
    return loop;
  }
}
