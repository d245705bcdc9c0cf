import { Injectable } from '@nestjs/common';
import { HttpClient } from '../common/http/http-client.js';
import type { Refusal } from '../common/http/http-types.js';
import { FinalError, ServiceError } from '../common/service-error.js';
import { Clock, MINUTE_MS, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { type ProductEvent, PUBLIC_EVENT_TYPES } from '../events/event.js';
import { Events } from '../events/events.js';
import type { Listener } from '../events/listener.js';
import { MESSAGES } from './formats.js';
import { listenerIdOf, type Subscription } from './subscription.entity.js';
import { subscriptionRepository } from './subscription.repository.js';

/** People get a burst as one message. ntfy.sh allows one every five seconds, and 250 a day. */
const FOR_PEOPLE = { batchSize: 5000, gatherMs: 7 * SECOND_MS, intervalMs: 5 * SECOND_MS, maxQuietMs: 15 * MINUTE_MS };

/** Makes each subscription a listener of the outbox. */
@Injectable()
export class SubscriptionSender {
  constructor(
    private readonly database: Database,
    private readonly http: HttpClient,
    private readonly clock: Clock,
    private readonly settings: Settings,
    events: Events,
  ) {
    events.addListeners({
      types: PUBLIC_EVENT_TYPES,
      list: async (reader) => (await subscriptionRepository.enabled(reader)).map((one) => this.listenerFor(one)),
    });
  }

  /** @throws FinalError, and disables the subscription, if the receiver says that it is gone. */
  async send(
    subscription: Subscription,
    events: [ProductEvent, ...ProductEvent[]],
    signal?: AbortSignal,
  ): Promise<void> {
    try {
      await this.http.notify({
        ...MESSAGES[subscription.format](subscription, events, new Date(this.clock.now())),
        service: { key: listenerIdOf(subscription), name: 'the receiver' },
        method: 'POST',
        reach: 'receiver',
        timeoutMs: this.settings.fetchTimeoutMs,
        signal,
        explainRefusal: withoutBody,
      });
    } catch (cause) {
      const status = cause instanceof ServiceError ? cause.failure.status : undefined;
      const isGone = status === 410 || (status === 404 && subscription.format === 'discord');
      if (!isGone) throw cause;
      await this.database.write(
        (tx) => subscriptionRepository.setDisabled(tx, subscription, true),
        WriteScope.listener(listenerIdOf(subscription)),
      );
      throw new FinalError(`The receiver answered ${status}, so the subscription is disabled until a test arrives.`, {
        cause,
      });
    }
  }

  private listenerFor(subscription: Subscription): Listener {
    return {
      id: listenerIdOf(subscription),
      types: subscription.events,
      ...(subscription.format !== 'standard' && FOR_PEOPLE),
      deliver: (events, signal) => this.send(subscription, events, signal),
    };
  }
}

/** Nothing that the receiver says is kept, or a subscription could be used to read other services. */
function withoutBody({ status, text }: Refusal, error: ServiceError): ServiceError {
  const discordWaitMs = Math.ceil(Number(/"retry_after": *(\d{1,5}(?:\.\d+)?)/.exec(text)?.[1]) * SECOND_MS);
  const retryAfterMs = error.failure.retryAfterMs ?? (discordWaitMs || undefined);
  return new ServiceError({ ...error.failure, retryAfterMs, detail: status < 400 ? error.failure.detail : undefined });
}
