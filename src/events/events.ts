import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Clock, DAY_MS, toIso } from '../common/time/clock.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { type EventData, type EventType, GOOD_NEWS, type ProductEvent } from './event.js';
import type { Listener, ListenerSource } from './listener.js';
import { outboxRepository } from './outbox.repository.js';

type Observer<Type extends EventType> = (tx: Transaction, data: EventData[Type]) => Promise<unknown>;

/** How a module tells others what happened, without knowing them. Sign up from a constructor. */
@Injectable()
export class Events {
  /** For those who can miss one: each `event` of this process once it is committed, and `remote` ones from the fleet. */
  readonly live = new EventEmitter<{ event: [ProductEvent]; remote: [ProductEvent] }>().setMaxListeners(0);
  private readonly observers = new Map<EventType, Observer<never>[]>();
  private readonly listenerSources: ListenerSource[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
  ) {}

  /** For a module's own records: `observer` runs inside the event's transaction. */
  observe<Type extends EventType>(type: Type, observer: Observer<Type>): void {
    this.observers.set(type, [...(this.observers.get(type) ?? []), observer]);
  }

  addListener(listener: Listener): void {
    this.addListeners({ types: listener.types, list: () => Promise.resolve([listener]) });
  }

  addListeners(source: ListenerSource): void {
    this.listenerSources.push(source);
  }

  async listeners(reader: Reader, type?: EventType): Promise<Listener[]> {
    const wants = ({ types }: Listener | ListenerSource): boolean => !type || types.includes(type);
    const listeners: Listener[] = [];
    for (const source of this.listenerSources.filter(wants)) listeners.push(...(await source.list(reader)));
    return listeners.filter(wants);
  }

  /** Drops what a listener that has gone was still owed. */
  async forgetListener(tx: Transaction, listenerId: string): Promise<void> {
    await outboxRepository.forgetListener(tx, listenerId);
  }

  /** For measurements, which only this process's live listeners get. Nothing is stored. */
  tell<Type extends EventType>(type: Type, data: EventData[Type]): void {
    this.live.emit('event', { id: '', type, timestamp: this.clock.nowIso(), data } as ProductEvent);
  }

  /** The event is stored with the change that it tells of, so that a crash keeps both or neither. */
  async emit<Type extends EventType>(tx: Transaction, type: Type, data: EventData[Type]): Promise<void> {
    const now = this.clock.now();
    const event = { id: randomUUID(), type, timestamp: toIso(now), data } as ProductEvent;
    for (const observer of this.observers.get(type) ?? []) await observer(tx, data as never);

    for (const listener of await this.listeners(tx, type)) {
      const owed = listener.prepare ? await listener.prepare(tx, event) : event;
      if (!owed) continue;
      const times = { readyAt: now, expiresAt: now + DAY_MS };
      await outboxRepository.add(tx, {
        listenerId: listener.id,
        eventId: event.id,
        event: owed,
        isUrgent: !GOOD_NEWS.includes(type),
        failures: 0,
        ...times,
      });
      tx.afterCommit(() => this.signals.emit('deliveries'));
    }
    tx.afterCommit(() => this.live.emit('event', event));
  }
}
