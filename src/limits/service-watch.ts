import { Injectable, Logger } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import {
  isDomainKey,
  sentenceAbout,
  type Service,
  ServiceError,
  type ServiceFailure,
} from '../common/service-error.js';
import { backoffMs } from '../common/time/backoff.js';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Events } from '../events/events.js';
import type { Hold } from './hold.entity.js';
import { Holds } from './holds.js';

/** A relay is blamed once this many domains have failed behind it. */
const RELAYED_THRESHOLD = 3;

/** Who is making a call. */
export interface Caller {
  /** The chapter or series. One of them failing again and again is no outage. */
  subject: string;
  /** The keys of the outages that this work probes. */
  probing: readonly string[];
}

/** The work has to wait for a hold, and is not to blame. */
export class PostponedError extends Error {
  constructor(override readonly cause: ServiceError) {
    super(cause.message);
  }
}

/** What a service did wrong, whether or not the work was postponed for it. */
export function failureOf(error: unknown): ServiceFailure | undefined {
  const cause = error instanceof PostponedError ? error.cause : error;
  return cause instanceof ServiceError ? cause.failure : undefined;
}

/** The circuit breakers. Learns from every call whether its services are up, and places and lifts holds on them. */
@Injectable()
export class ServiceWatch {
  private readonly logger = new Logger(ServiceWatch.name);

  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  /**
   * Runs a call that passes through `services`, in that order.
   * @throws PostponedError in place of a failure that should cost the work no attempt.
   */
  async call<Result>(services: readonly Service[], caller: Caller, call: () => Promise<Result>): Promise<Result> {
    let result: Result;
    try {
      result = await call();
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      await this.reached(reachedDespite(error.failure, services));
      if (error.failure.fault === 'failed') throw error;
      const isHeld = await this.database.write(
        (tx) => this.recordFailure(tx, error.failure, caller.subject),
        WriteScope.holds,
      );
      const isProbeTimeout = caller.probing.length > 0 && error.failure.fault === 'timeout';
      throw isHeld && !isProbeTimeout ? new PostponedError(error) : error;
    }
    await this.reached(services);
    return result;
  }

  async reached(services: readonly Service[]): Promise<void> {
    for (const service of services.filter((one) => this.holds.mayHaveRow(one))) {
      await this.database.write(async (tx) => {
        const hold = await this.holds.find(tx, service);
        if (hold && this.mustRunItsCourse(hold)) return;
        await this.holds.lift(tx, service);
        if (hold?.kind === 'outage') await this.announceRecovery(tx, hold);
      }, WriteScope.holds);
    }
  }

  /** Says whether the work now has a hold to wait for. */
  private async recordFailure(tx: Transaction, failure: ServiceFailure, subject: string): Promise<boolean> {
    const { service, relayedBy } = failure;
    const hold = await this.holds.find(tx, service);
    if (failure.fault === 'throttled') {
      await this.throttle(tx, failure, hold);
      return true;
    }
    if (relayedBy && hold?.kind !== 'outage') {
      const ofRelay = { ...failure, service: relayedBy, relayedBy: undefined };
      if (await this.count(tx, ofRelay, await this.holds.find(tx, relayedBy), service.key)) return true;
    }
    return this.count(tx, failure, hold, subject);
  }

  private async count(tx: Transaction, failure: ServiceFailure, hold: Hold | null, subject: string): Promise<boolean> {
    if (hold && this.mustRunItsCourse(hold)) return true;
    const explanation = { reason: sentenceAbout(failure), detail: failure.detail ?? null };
    const until = this.clock.now() + this.settings.circuitBreakerResetMs;
    if (hold?.kind === 'outage') {
      await this.holds.place(tx, failure.service, { ...hold, ...explanation, until });
      return true;
    }

    const failing = distinct([...(hold?.failing ?? []), subject]);
    const relayed = failing.filter(isDomainKey).length;
    const isDown =
      failure.fault === 'down' ||
      relayed >= RELAYED_THRESHOLD ||
      failing.length - relayed >= this.settings.circuitBreakerThreshold;
    if (!isDown) {
      await this.holds.place(tx, failure.service, { kind: 'doubt', ...explanation, failing });
      return false;
    }
    await this.holds.place(tx, failure.service, { kind: 'outage', ...explanation, until });
    await this.events.emit(tx, 'service.down', { service: failure.service.name, reason: explanation.reason });
    tx.afterCommit(() => this.logger.error(`Work waits. ${new ServiceError(failure).message}`));
    return true;
  }

  private async throttle(tx: Transaction, failure: ServiceFailure, hold: Hold | null): Promise<void> {
    // Requests that were in flight together are one strike.
    const isRunning = hold !== null && this.mustRunItsCourse(hold);
    const strikes = (hold?.strikes ?? 0) + (isRunning ? 0 : 1);
    const waitMs = failure.retryAfterMs ?? backoffMs(Math.max(this.settings.retryDelayMs, SECOND_MS), strikes);
    const until = Math.max(this.clock.now() + Math.max(waitMs, SECOND_MS), isRunning ? hold.until : 0);
    await this.holds.place(tx, failure.service, { kind: 'throttle', reason: sentenceAbout(failure), strikes, until });
    if (hold?.kind === 'outage') await this.announceRecovery(tx, hold);
  }

  private mustRunItsCourse({ kind, until }: Hold): boolean {
    return kind === 'pause' || (kind === 'throttle' && until > this.clock.now());
  }

  private async announceRecovery(tx: Transaction, { name }: Hold): Promise<void> {
    await this.events.emit(tx, 'service.recovered', { service: name });
    tx.afterCommit(() => this.logger.log(`Work goes on: ${name} answers again.`));
  }
}

/** The services before the one that failed were passed, and one that refused has at least answered. */
function reachedDespite({ service, relayedBy, fault }: ServiceFailure, services: readonly Service[]): Service[] {
  const position = services.findIndex(({ key }) => key === (relayedBy ?? service).key);
  if (position < 0) return [];
  if (fault !== 'failed') return services.slice(0, position);
  return services.filter(({ key }, index) => index <= position || key === service.key);
}
