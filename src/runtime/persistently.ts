import { Logger } from '@nestjs/common';
import { messageOf } from '../common/text/text.js';
import { SECOND_MS, sleep } from '../common/time/clock.js';

/** Keeps trying to store an outcome while the database is out of reach, since only a dead worker's claims are taken back. */
export async function persistently(what: string, givesUp: () => boolean, store: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      await store();
      return;
    } catch (error) {
      if (givesUp()) return;
      new Logger('Database').warn(`${what} could not be stored. ${messageOf(error)}`);
      await sleep(SECOND_MS);
    }
  }
}
