import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Owns all that a run starts: simulators, processes and a temporary folder. An interrupt closes it too. */
export class World {
  folder = mkdtempSync(join(tmpdir(), 'scraper-worker-run-'));
  closers = [];
  /** The simulators record each request here. A long run makes too many to keep. */
  calls = { push() {} };
  /** May answer a request before its simulator does; see test/support/http.ts. */
  fault;

  #closing;
  #onSignal = (signal) => this.close().finally(() => process.exit(128 + constants.signals[signal]));

  constructor() {
    process.once('SIGINT', this.#onSignal).once('SIGTERM', this.#onSignal);
  }

  get isClosing() {
    return this.#closing !== undefined;
  }

  /** `keepsFolder` leaves the logs and data to be looked at. */
  close({ keepsFolder = false } = {}) {
    return (this.#closing ??= this.#closeAll(keepsFolder));
  }

  async #closeAll(keepsFolder) {
    process.off('SIGINT', this.#onSignal).off('SIGTERM', this.#onSignal);
    while (this.closers.length > 0) await this.closers.pop()();
    if (!keepsFolder) rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
