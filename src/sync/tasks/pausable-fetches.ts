import { Injectable } from '@nestjs/common';
import { PausedError } from '../../common/service-error.js';
import { PUBLISHING } from '../../limits/hold.entity.js';
import { WorkSignals } from '../../runtime/work-signals.js';

/** Stops the fetches that are under way when publishing, or their domain, is paused. */
@Injectable()
export class PausableFetches {
  private readonly domains = new Map<AbortController, string>();

  constructor(signals: WorkSignals) {
    signals.on('paused', (paused) => {
      for (const [controller, domain] of this.domains) {
        if (paused === domain || paused === PUBLISHING.key) controller.abort(new PausedError('Paused.'));
      }
    });
  }

  /** @throws PausedError in place of whatever the abort made `fetch` throw. */
  async run<Result>(
    domain: string,
    signal: AbortSignal,
    fetch: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const pause = new AbortController();
    this.domains.set(pause, domain);
    try {
      return await fetch(AbortSignal.any([signal, pause.signal]));
    } catch (error) {
      pause.signal.throwIfAborted();
      throw error;
    } finally {
      this.domains.delete(pause);
    }
  }
}
