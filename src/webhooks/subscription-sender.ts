import { Injectable } from '@nestjs/common';
import { readBytes } from '../common/http/http-body.js';
import { HttpClient } from '../common/http/http-client.js';
import type { HttpRequest, Refusal } from '../common/http/http-types.js';
import { FinalError, ServiceError } from '../common/service-error.js';
import { Clock, MINUTE_MS, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { PUBLIC_EVENT_TYPES } from '../events/event.js';
import { Events } from '../events/events.js';
import type { Listener } from '../events/listener.js';
import type { EventBatch, Verdict } from './formats/format.js';
import { RECEIVER_FORMATS } from './formats/index.js';
import { SubscriptionFilter } from './subscription-filter.js';
import { listenerIdOf, type Subscription } from './subscription.entity.js';
import { subscriptionRepository } from './subscription.repository.js';

/** People get a burst as one message. ntfy.sh allows one every five seconds, and 250 a day. */
const FOR_PEOPLE = { batchSize: 5000, gatherMs: 7 * SECOND_MS, intervalMs: 5 * SECOND_MS, maxQuietMs: 15 * MINUTE_MS };
const MAX_REPLY_BYTES = 16 * 1024;

/** Makes each subscription a listener of the outbox. */
@Injectable()
export class SubscriptionSender {
  constructor(
    private readonly database: Database,
    private readonly http: HttpClient,
    private readonly clock: Clock,
    private readonly settings: Settings,
    events: Events,
    private readonly filter: SubscriptionFilter,
  ) {
    events.addListeners({
      types: PUBLIC_EVENT_TYPES,
      list: async (reader) => (await subscriptionRepository.enabled(reader)).map((one) => this.listenerFor(one)),
    });
  }

  /** @throws FinalError if another try cannot help. If the receiver is gone, the subscription is disabled too. */
  async send(subscription: Subscription, events: EventBatch, signal?: AbortSignal): Promise<void> {
    const format = RECEIVER_FORMATS[subscription.format];
    const service = { key: listenerIdOf(subscription), name: 'the receiver' };
    let verdict: Verdict | undefined;
    try {
      const request: HttpRequest = {
        ...format.message(subscription, events, new Date(this.clock.now())),
        service,
        method: 'POST',
        reach: 'receiver',
        timeoutMs: this.settings.fetchTimeoutMs,
        signal,
        explainRefusal(refusal, error) {
          verdict = refusal.status === 410 ? { remedy: 'disable' } : format.readRefusal?.(refusal);
          return inOwnWords(refusal, error, verdict);
        },
      };
      await this.http.send(request, async ({ status, body }) => {
        await readBytes(body, MAX_REPLY_BYTES);
        if (status !== format.emptySuccess?.status) return;
        throw new ServiceError({ service, fault: 'failed', summary: `answered ${status}`, ...format.emptySuccess });
      });
    } catch (cause) {
      if (!(cause instanceof ServiceError) || !verdict?.remedy) throw cause;
      if (verdict.remedy === 'give-up') throw new FinalError(cause.message, { cause });
      if (!(await this.disable(subscription))) throw cause;
      const outcome = `The receiver ${cause.failure.summary}, so the subscription is disabled until a test arrives.`;
      throw new FinalError(verdict.detail ? `${outcome} ${verdict.detail}` : outcome, { cause });
    }
  }

  /** False if it has got another receiver meanwhile, which is still owed the events. */
  private async disable(subscription: Subscription): Promise<boolean> {
    const changed = await this.database.write(
      (tx) => subscriptionRepository.setDisabled(tx, subscription, true),
      WriteScope.listener(listenerIdOf(subscription)),
    );
    return changed > 0;
  }

  private listenerFor(subscription: Subscription): Listener {
    return {
      id: listenerIdOf(subscription),
      types: subscription.events,
      ...(subscription.format !== 'standard' && FOR_PEOPLE),
      prepare: async (tx, event) => ((await this.filter.passes(tx, subscription, event)) ? event : null),
      deliver: (events, signal) => this.send(subscription, events, signal),
    };
  }
}

/** Nothing that the receiver says is kept, or a subscription could be used to read other services. */
function inOwnWords({ status, text }: Refusal, { failure }: ServiceError, verdict?: Verdict): ServiceError {
  // Discord and Telegram both give the seconds to wait under this name.
  const askedForMs = Math.ceil(Number(/"retry_after": *(\d{1,5}(?:\.\d+)?)/.exec(text)?.[1]) * SECOND_MS);
  const retryAfterMs = failure.retryAfterMs ?? (askedForMs || undefined);
  return new ServiceError({ ...failure, retryAfterMs, detail: status < 400 ? failure.detail : verdict?.detail });
}
