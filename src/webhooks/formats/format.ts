import type { HttpRequest, Refusal } from '../../common/http/http-types.js';
import type { ProductEvent } from '../../events/event.js';
import type { Subscription } from '../subscription.entity.js';

export type EventBatch = readonly [ProductEvent, ...ProductEvent[]];
export type Message = Pick<HttpRequest, 'url' | 'headers' | 'json' | 'body'>;

/** What a receiver meant by its answer. */
export interface Verdict {
  /** In our own words. The receiver's could hold its token, or be another service's that the URL points at. */
  detail?: string;
  /** `give-up` drops these events, and `disable` the later ones too. Otherwise they are tried again. */
  remedy?: 'give-up' | 'disable';
}

/** How one kind of receiver is spoken to. */
export interface ReceiverFormat {
  /** For a receiver that needs more than any URL. `expected` completes "url must". */
  url?: { expected: string; accepts(url: URL): boolean };
  /** The request that tells a subscription of these events. */
  message(subscription: Subscription, events: EventBatch, now: Date): Message;
  /** A 2xx status that nevertheless means that nobody was told, and why. */
  emptySuccess?: { status: number; detail: string };
  readRefusal?(refusal: Refusal): Verdict | undefined;
}

export function hasTrouble(events: EventBatch): boolean {
  return events.some(({ type }) => type.endsWith('.failed') || type === 'service.down');
}
