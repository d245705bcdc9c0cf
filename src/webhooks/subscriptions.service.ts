import { randomBytes, randomUUID } from 'node:crypto';
import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { isAtLeast, type Role } from '../api/roles.js';
import { distinct } from '../common/lists.js';
import { messageOf } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { type ProductEvent, PUBLIC_EVENT_TYPES } from '../events/event.js';
import { Events } from '../events/events.js';
import { outboxRepository } from '../events/outbox.repository.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { namesNtfyTopic } from './formats.js';
import { SubscriptionSender } from './subscription-sender.js';
import type {
  CreatedSubscription,
  LastDelivery,
  NewSubscription,
  SubscriptionPage,
  SubscriptionView,
} from './subscription.dto.js';
import { listenerIdOf, type Subscription } from './subscription.entity.js';
import { subscriptionRepository } from './subscription.repository.js';

@Injectable()
export class SubscriptionsService {
  constructor(
    private readonly database: Database,
    private readonly sender: SubscriptionSender,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
  ) {}

  async create({
    url,
    events = [...PUBLIC_EVENT_TYPES],
    format = 'standard',
  }: NewSubscription): Promise<CreatedSubscription> {
    if (format === 'ntfy' && !namesNtfyTopic(url)) {
      throw new BadRequestException('url must end in the ntfy topic, as in https://ntfy.example/manga.');
    }
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const subscription = {
      id: randomUUID(),
      url,
      events: distinct(events),
      format,
      secret,
      isDisabled: false,
      createdAt: this.clock.nowIso(),
    };
    await this.database.write(
      (tx) => subscriptionRepository.insert(tx, subscription),
      WriteScope.listener(listenerIdOf(subscription)),
    );
    return { ...(await this.view(subscription)), secret };
  }

  /** Whoever knows a whole URL can post to it, so only an admin sees more than its origin. */
  async list(query: PageQuery, role: Role = 'admin'): Promise<SubscriptionPage> {
    const all = await subscriptionRepository.all(this.database.read);
    const views = await Promise.all(query.cut(all).map((one) => this.view(one)));
    return {
      subscriptions: isAtLeast(role, 'admin') ? views : views.map((one) => ({ ...one, url: new URL(one.url).origin })),
      ...query.describe(all.length),
    };
  }

  async remove(id: string): Promise<void> {
    const subscription = await this.get(id);
    // Any other write might be storing an event for it.
    await this.database.write(async (tx) => {
      await subscriptionRepository.remove(tx, subscription);
      await this.events.forgetListener(tx, listenerIdOf(subscription));
    }, WriteScope.everything);
  }

  /** Sent at once and not repeated. If it arrives, whatever the subscription is owed follows without its pause. */
  async test(id: string): Promise<LastDelivery> {
    const subscription = await this.get(id);
    const [at, type] = [this.clock.nowIso(), 'subscription.test' as const];
    const event: ProductEvent = {
      id: randomUUID(),
      type,
      timestamp: at,
      data: { message: 'This is a test from scraper-worker.' },
    };
    const error = await this.sender.send(subscription, [event]).then(() => null, messageOf);
    await this.database.write(
      async (tx) => {
        const state = {
          ...(await outboxRepository.stateOf(tx, listenerIdOf(subscription))),
          lastTriedAt: at,
          lastEventType: type,
          lastError: error,
        };
        await outboxRepository.saveState(
          tx,
          error ? state : { ...state, lastDeliveredAt: at, failures: 0, readyAt: 0 },
        );
        if (error) return;
        await subscriptionRepository.setDisabled(tx, subscription, false);
        await outboxRepository.makeFailedDue(tx, state.listenerId);
      },
      WriteScope.listener(listenerIdOf(subscription)),
    );
    this.signals.emit('deliveries');
    return { at, type, succeeded: error === null, error };
  }

  private async get(id: string): Promise<Subscription> {
    const subscription = await subscriptionRepository.byId(this.database.read, id);
    if (!subscription) throw new NotFoundException('Subscription not found');
    return subscription;
  }

  private async view(subscription: Subscription): Promise<SubscriptionView> {
    const { id, url, events, format, isDisabled, createdAt } = subscription;
    // Counted first, so that "nothing pending" never comes with the outcome of an earlier try.
    const pending = await outboxRepository.count(this.database.read, listenerIdOf(subscription));
    const { lastTriedAt, lastEventType, lastDeliveredAt, lastError } = await outboxRepository.stateOf(
      this.database.read,
      listenerIdOf(subscription),
    );
    return {
      id,
      url,
      events,
      format,
      disabled: isDisabled,
      last_delivery:
        lastTriedAt === null
          ? null
          : { at: lastTriedAt, type: lastEventType, succeeded: lastError === null, error: lastError },
      last_delivered_at: lastDeliveredAt,
      last_error: lastError,
      pending,
      created_at: createdAt,
    };
  }
}
