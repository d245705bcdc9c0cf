import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Service, ServiceError } from '../../common/service-error.js';
import { SECOND_MS } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';

/** Node has four threads for all files and name look-ups, unless this is set. */
const THREADS = Number(process.env.UV_THREADPOOL_SIZE) || 4;

/** A call to a share that hangs cannot be ended, and keeps its thread. So calls take half the threads, and are given up on. */
@Injectable()
export class LibraryCalls {
  private readonly inTurn = pLimit(Math.max(Math.floor(THREADS / 2), 1));
  /** Fails each call that is running or in line. */
  private readonly waiting = new Set<() => void>();
  private watchdog?: NodeJS.Timeout;
  /** Calls that were given up on are still running. None starts beside them, since they may yet change files. */
  private isHanging = false;
  private callsAside = 0;

  constructor(private readonly settings: Settings) {}

  /** Node does not exit before its threads have returned. */
  get isBusy(): boolean {
    return this.inTurn.activeCount + this.callsAside > 0;
  }

  noteProgress(): void {
    this.watchdog?.refresh();
  }

  /** `work` must not wait for another call, or for the network. */
  run<Result>(service: Service, work: () => Promise<Result>): Promise<Result> {
    this.isHanging &&= this.inTurn.activeCount > 0;
    if (this.isHanging) return Promise.reject(this.failure(service));
    this.watchdog ??= setTimeout(() => this.giveUp(), this.settings.libraryTimeoutMs);
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(this.failure(service));
      this.waiting.add(fail);
      void this.inTurn(async () => {
        if (this.waiting.has(fail)) await work().then(resolve, reject);
        this.waiting.delete(fail);
        if (this.waiting.size > 0) this.noteProgress();
        else this.stopWatching();
      });
    });
  }

  /** For a look that is repeated all the time. It waits for no turn, and its end is no sign of another call's progress. */
  runAside<Result>(look: () => Promise<Result>): Promise<Result> {
    this.callsAside++;
    return look().finally(() => this.callsAside--);
  }

  private giveUp(): void {
    this.isHanging = true;
    for (const fail of this.waiting) fail();
    this.waiting.clear();
    this.stopWatching();
  }

  private stopWatching(): void {
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
  }

  private failure(service: Service): ServiceError {
    const { libraryTimeoutMs, libraryPath } = this.settings;
    const summary = `has not answered for ${libraryTimeoutMs / SECOND_MS} s`;
    return new ServiceError({ service, fault: 'down', summary, detail: `check the share at ${libraryPath}.` });
  }
}
