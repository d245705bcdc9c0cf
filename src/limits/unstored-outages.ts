import { Injectable, Logger } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Events } from '../events/events.js';

export const BACKUPS: Service = { key: 'backups', name: 'the daily backup' };

export interface UnstoredOutage {
  service: Service;
  /** A sentence with no path, since the open health page shows it. */
  reason: string;
  /** The remedy. */
  detail: string;
  since: string;
}

/** Outages of what a row itself depends on. They are this process's alone, and their events are sent when they can be. */
@Injectable()
export class UnstoredOutages {
  private readonly logger = new Logger('Services');
  private readonly outages = new Map<string, UnstoredOutage>();
  private readonly untold: ((tx: Transaction) => Promise<void>)[] = [];
  private telling: Promise<void> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  of({ key }: Service): UnstoredOutage | undefined {
    return this.outages.get(key);
  }

  begin(service: Service, reason: string, detail: string): void {
    const before = this.of(service);
    this.outages.set(service.key, { service, reason, detail, since: before?.since ?? this.clock.nowIso() });
    if (before) return;
    this.logger.error(`${reason} ${detail}`);
    this.untold.push((tx) => this.events.emit(tx, 'service.down', { service: service.name, reason }));
    void this.tell();
  }

  end(service: Service): void {
    if (!this.outages.delete(service.key)) return;
    this.logger.log(`Work goes on: ${service.name} can be used again.`);
    this.untold.push((tx) => this.events.emit(tx, 'service.recovered', { service: service.name }));
    void this.tell();
  }

  /** Stores the events that are owed, in order. Never fails: what is left goes with the next call. */
  tell(): Promise<void> {
    const storeAll = async (): Promise<void> => {
      for (let next = this.untold[0]; next; next = this.untold[0]) {
        await this.database.write(next, WriteScope.holds);
        this.untold.shift();
      }
    };
    return (this.telling = this.telling.then(storeAll).catch(() => undefined));
  }
}
