import type { Work } from './work.js';

/** Runs what the schedule offers. It alone takes claims back. */
export abstract class Dispatcher {
  abstract start(): Promise<void>;

  /** Something may have become startable. Cheap, and safe to call at any time. */
  abstract wake(kind: Work['kind']): void;

  /** How many this process has in flight. */
  abstract running(kind: Work['kind']): number;

  /** Starts nothing more, and lets what is in flight finish within `SHUTDOWN_TIMEOUT_MS`. */
  abstract stop(): Promise<void>;
}
