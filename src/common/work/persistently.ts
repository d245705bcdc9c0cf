import { Logger } from '@nestjs/common';
import { messageOf } from '../text/text.js';
import { SECOND_MS, sleep } from '../time/clock.js';

/** Keeps trying to store an outcome while the database is out of reach, since nobody frees a claim whose holder lives. */
export async function persistently(what: string, signal: AbortSignal, store: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      return await store();
    } catch (error) {
      if (signal.aborted) return;
      new Logger('Database').error(`${what} could not be stored. ${messageOf(error)}`);
      await sleep(SECOND_MS);
    }
  }
}
