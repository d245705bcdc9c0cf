import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';

interface Signals {
  /** A scan may have become startable. */
  scans: [];
  /** A chapter may have become startable. */
  chapters: [];
  /** A job or the nightly run may be able to go on. */
  jobs: [];
  /** An event waits for a listener. */
  deliveries: [];
  /** Which domains are watched, or how, may have changed. */
  watches: [];
  /** A match may have rows to look for. */
  matches: [];
  /** Whoever is running the scan or task with this id has lost its claim, and should stop. So with a match, or a key's streams. */
  revoked: [id: string];
  /** Whoever has the archive with this token, or the kept pages of the task with this id, may remove it. */
  discarded: [token: string];
  /** Publishing, or the domain of this name, has been paused. */
  paused: [domain: string];
  /** A key or host is resting, set aside or back. */
  rotated: [newsAsJson: string];
}

/** Hints within one process. One that is lost costs only time: the database has the truth, and timers catch up. */
@Injectable()
export class WorkSignals extends EventEmitter<Signals> {
  wakeAll(): void {
    this.emit('scans');
    this.emit('chapters');
    this.emit('jobs');
  }
}
