import { randomBytes, randomUUID } from 'node:crypto';
import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { isAtLeast, type Role } from '../api/roles.js';
import { distinct } from '../common/lists.js';
import { messageOf } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { WriteScope } from '../database/write-scope.js';
import { type ProductEvent, PUBLIC_EVENT_TYPES } from '../events/event.js';
import { Events } from '../events/events.js';
import { outboxRepository } from '../events/outbox.repository.js';
import { type Author, THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { tagColumns } from '../sync/index.js';
import { RECEIVER_FORMATS } from './formats/index.js';
import { SubscriptionFilter } from './subscription-filter.js';
import { changedEntry, createdEntry, deletedEntry } from './subscription-history.js';
import { SubscriptionSender } from './subscription-sender.js';
import type {
  ChangedSubscription,
  CreatedSubscription,
  LastDelivery,
  NewSubscription,
  SubscriptionChanges,
  SubscriptionPage,
  SubscriptionView,
} from './subscription.dto.js';
import { type Format, labelOf, listenerIdOf, originOf, type Subscription } from './subscription.entity.js';
import { subscriptionRepository } from './subscription.repository.js';

@Injectable()
export class SubscriptionsService {
  constructor(
    private readonly database: Database,
    private readonly sender: SubscriptionSender,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    private readonly filter: SubscriptionFilter,
    private readonly history: History,
  ) {}

  async create(input: NewSubscription, author: Author = THE_SERVICE): Promise<CreatedSubscription> {
    const { name = null, url, events = PUBLIC_EVENT_TYPES, format = 'standard', tags = [], manga_ids = [] } = input;
    assertUrlFits(format, url);
    const subscription = {
      id: randomUUID(),
      name,
      url,
      events: distinct(events),
      tags: tagColumns(tags).tags,
      mangaIds: await this.filter.toMangaIds(this.database.read, manga_ids),
      format,
      secret: newSecret(),
      isDisabled: false,
      createdAt: this.clock.nowIso(),
    };
    await this.database.write(
      async (tx) => {
        await subscriptionRepository.insert(tx, subscription);
        await this.history.record(tx, author, createdEntry(subscription));
      },
      WriteScope.listener(listenerIdOf(subscription)),
    );
    return {
      ...(await this.view(subscription)),
      warnings: await this.warnings(subscription),
      secret: subscription.secret,
    };
  }

  async change(id: string, input: SubscriptionChanges, author: Author = THE_SERVICE): Promise<ChangedSubscription> {
    const listenerId = listenerIdOf(await this.get(id));
    const { subscription, secret } = await this.database.write(async (tx) => {
      const before = await this.get(id, tx);
      const { name, url = before.url, format = before.format, events, tags, manga_ids } = input;
      const hasNewReceiver = url !== before.url || format !== before.format;
      if (hasNewReceiver) assertUrlFits(format, url);
      // The other formats are not signed, so nobody will have kept the old secret.
      const secret = format === 'standard' && before.format !== 'standard' ? newSecret() : undefined;
      const after = await subscriptionRepository.change(tx, before, {
        name,
        url,
        format,
        secret,
        events: events && distinct(events),
        tags: tags && tagColumns(tags).tags,
        mangaIds: manga_ids && (await this.filter.toMangaIds(tx, manga_ids)),
        isDisabled: before.isDisabled && !hasNewReceiver,
      });
      if (hasNewReceiver) await outboxRepository.startAfresh(tx, listenerId);
      const entry = changedEntry(before, after);
      if (entry) await this.history.record(tx, author, entry);
      return { subscription: after, secret };
    }, WriteScope.listener(listenerId));
    this.signals.emit('deliveries');
    return { ...(await this.view(subscription)), warnings: await this.warnings(subscription), secret };
  }

  /** Whoever knows a whole URL can post to it, so only an admin sees more than its origin. */
  async list(query: PageQuery, role: Role = 'admin'): Promise<SubscriptionPage> {
    const all = await subscriptionRepository.all(this.database.read);
    const views = await Promise.all(query.cut(all).map((one) => this.view(one)));
    return {
      subscriptions: isAtLeast(role, 'admin') ? views : views.map((one) => ({ ...one, url: originOf(one.url) })),
      ...query.describe(all.length),
    };
  }

  async remove(id: string, author: Author = THE_SERVICE): Promise<void> {
    // Any other write might be storing an event for it.
    await this.database.write(async (tx) => {
      const subscription = await this.get(id, tx);
      await subscriptionRepository.remove(tx, subscription);
      await this.history.record(tx, author, deletedEntry(subscription));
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

  private async warnings(subscription: Subscription): Promise<string[]> {
    const { read } = this.database;
    const twins = (await subscriptionRepository.all(read)).filter(
      ({ id, url }) => id !== subscription.id && new URL(url).href === new URL(subscription.url).href,
    );
    return distinct([
      ...twins.map((twin) => `The subscription ${labelOf(twin)} has the same URL, so an event may arrive twice.`),
      ...(await this.filter.warnings(read, subscription)),
    ]);
  }

  private async get(id: string, reader: Reader = this.database.read): Promise<Subscription> {
    const subscription = await subscriptionRepository.byId(reader, id);
    if (!subscription) throw new NotFoundException('Subscription not found');
    return subscription;
  }

  private async view(subscription: Subscription): Promise<SubscriptionView> {
    const { id, name, url, events, tags, mangaIds, format, isDisabled, createdAt } = subscription;
    // Counted first, so that "nothing pending" never comes with the outcome of an earlier try.
    const pending = await outboxRepository.count(this.database.read, listenerIdOf(subscription));
    const { lastTriedAt, lastEventType, lastDeliveredAt, lastError } = await outboxRepository.stateOf(
      this.database.read,
      listenerIdOf(subscription),
    );
    return {
      id,
      name,
      url,
      events,
      tags,
      manga_ids: mangaIds,
      series: await this.filter.chosenSeries(this.database.read, subscription),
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

function newSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

function assertUrlFits(format: Format, url: string): void {
  const rule = RECEIVER_FORMATS[format].url;
  if (rule && !rule.accepts(new URL(url))) throw new BadRequestException(`url must ${rule.expected}.`);
}
