import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';

/** Whether this process does the work that is done once for all: timers, jobs and deliveries. Alone, it always does. */
@Injectable()
export class Leadership extends EventEmitter<{ gained: [] }> {
  /** A fleet replaces this with a look at its lease. */
  isHeld: () => boolean = () => true;
}
