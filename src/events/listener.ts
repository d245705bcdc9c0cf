import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import type { EventType, ProductEvent } from './event.js';

/** Someone outside who is told of events, at least once, and without slowing the work that caused them. */
export interface Listener {
  /** Its deliveries are stored under this, so it must stay the same across restarts. */
  id: string;
  types: readonly EventType[];
  /** How many events one call to `deliver` may take. One, unless given. */
  batchSize?: number;
  /** How long an event waits for others to go with it. */
  gatherMs?: number;
  /** The least time from the start of one call to the start of the next. */
  intervalMs?: number;
  /** While good news keeps coming, the time between calls that bring only that doubles, up to this. */
  maxQuietMs?: number;
  /** Runs in the event's own transaction. Gives the event to deliver, perhaps with more data, or null for none. */
  prepare?(tx: Transaction, event: ProductEvent): Promise<ProductEvent | null>;
  /** Throws to be called again later; a `FinalError` gives these events up. */
  deliver(events: [ProductEvent, ...ProductEvent[]], signal: AbortSignal): Promise<void>;
}

/** Listeners that come and go while the server runs. */
export interface ListenerSource {
  /** Every type that any of them might want. */
  types: readonly EventType[];
  list(reader: Reader): Promise<Listener[]>;
}
