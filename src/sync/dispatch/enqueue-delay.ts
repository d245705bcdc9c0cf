import type { Clock } from '../../common/time/clock.js';
import type { Settings } from '../../config/settings.js';

/** When a new scan or task may start. 0 is at once, whatever the clock says later. */
export function firstReadyAt({ enqueueDelayMs }: Settings, clock: Clock): number {
  return enqueueDelayMs > 0 ? clock.now() + enqueueDelayMs : 0;
}
