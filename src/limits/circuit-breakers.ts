import { Injectable, Logger } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import {
  domainOfKey,
  isDomainKey,
  sentenceAbout,
  type Service,
  ServiceError,
  type ServiceFailure,
} from '../common/service-error.js';
import { backoffMs } from '../common/time/backoff.js';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { type Hold, SERIES_KEY_PREFIX, seriesService } from './hold.entity.js';
import { Holds } from './holds.js';

/** A relay is blamed once this many domains have failed behind it, and a site once this many series have been refused. */
const WITNESSES = 3;
/** One chapter may itself be what breaks a connection. */
const CHAPTERS_CUT_OFF = 2;
const FIRST_ALLOWANCE = 2;
const FULL_ALLOWANCE = 32;
/** For how many times `CIRCUIT_BREAKER_RESET_MS` an allowance holds. */
const ALLOWANCE_RESETS = 10;

/** Who is making a call. */
export interface Caller {
  /** The chapter or series. One of them failing again and again is no outage. */
  subject: string;
  /** The keys of the outages that this work probes. */
  probing: readonly string[];
  /** Its `manga_id`, if the subject is a chapter. */
  series?: string;
  /** The work has met the same failure often enough, or gets no other attempt. */
  isLastAttempt?: boolean;
  /** An attempt of its own has failed before. */
  isRetry?: boolean;
}

/** Places and lifts the holds on services: from doubt to outage, and by way of reopening back to none. */
@Injectable()
export class CircuitBreakers {
  private readonly logger = new Logger('Services');

  constructor(
    private readonly holds: Holds,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  async noteSuccess(tx: Transaction, service: Service): Promise<void> {
    const hold = await this.holds.find(tx, service);
    const isRunning = hold !== null && hold.until > this.clock.now();
    if (hold && (this.mustRunItsCourse(hold) || (hold.kind === 'strained' && isRunning))) return;
    if (hold?.kind === 'outage') {
      await this.reopen(
        tx,
        hold,
        hold.allowance === null ? 'reopening' : 'strained',
        hold.allowance ?? FIRST_ALLOWANCE,
      );
      return this.announceRecovery(tx, hold);
    }
    const allowance = hold?.allowance ?? FULL_ALLOWANCE;
    const goesOn = hold && allowance < FULL_ALLOWANCE && (isRunning || hold.kind === 'strained');
    await (goesOn ? this.reopen(tx, hold, 'reopening', allowance + 1) : this.holds.lift(tx, service));
  }

  /** Says whether the work now has a hold to wait for. */
  async noteFailure(tx: Transaction, failure: ServiceFailure, caller: Caller): Promise<boolean> {
    const { service, relayedBy, suspect } = failure;
    if (suspect) {
      const witness = seriesService(caller.series ?? caller.subject).key;
      return this.count(tx, { ...failure, service: suspect, relayedBy: service }, { ...caller, subject: witness });
    }
    const hold = await this.holds.find(tx, service);
    if (failure.fault === 'throttled') {
      await this.throttle(tx, failure, hold);
      return true;
    }
    if (relayedBy && hold?.kind !== 'outage') {
      const ofRelay = { ...failure, service: relayedBy, relayedBy: undefined };
      if (await this.count(tx, ofRelay, { ...caller, subject: service.key })) return true;
    }
    return this.count(tx, failure, caller);
  }

  /** For an outage that no work waits for, and that no probe could therefore end. */
  async drop(tx: Transaction, outage: Hold): Promise<void> {
    await this.holds.lift(tx, outage);
    await this.events.emit(tx, 'service.recovered', { service: outage.name, is_untested: true });
    tx.afterCommit(() =>
      this.logger.log(`Nothing waits for ${outage.name} any more.`, { domain: domainOfKey(outage.key) }),
    );
  }

  private async count(
    tx: Transaction,
    failure: ServiceFailure,
    { subject, isLastAttempt, isRetry }: Caller,
  ): Promise<boolean> {
    const { service, fault, connection } = failure;
    const hold = await this.holds.find(tx, service);
    if (hold && this.mustRunItsCourse(hold)) return true;
    const explanation = { reason: sentenceAbout(failure), detail: failure.detail ?? null };
    const until = this.clock.now() + this.settings.circuitBreakerResetMs;
    if (hold?.kind === 'outage') {
      await this.holds.place(tx, service, { ...hold, ...explanation, until });
      return true;
    }

    const failing = distinct([...(hold?.failing ?? []), subject]);
    const unreached = connection ? distinct([...(hold?.unreached ?? []), subject]) : [];
    // A success since its last attempt has cleared the record, and shows that other work gets through.
    const isAlone = isRetry === true && !hold?.failing.includes(subject);
    const isOutOfReach =
      isLastAttempt === true && !isAlone && (connection === 'refused' || unreached.length >= CHAPTERS_CUT_OFF);
    if (fault !== 'down' && !isOutOfReach && !this.areEnough(failing)) {
      const reopening = hold?.allowance ? { allowance: hold.allowance, until: hold.until } : {};
      await this.holds.place(tx, service, { kind: 'doubt', ...explanation, ...reopening, failing, unreached });
      return false;
    }
    // A disk that fills up again at once has room for only so many chapters.
    const allowance =
      fault === 'down' && hold?.allowance && hold.until > this.clock.now() ? Math.ceil(hold.allowance / 4) : null;
    await this.holds.place(tx, service, { kind: 'outage', ...explanation, until, allowance });
    await this.events.emit(tx, 'outage.learnt', { subjects: unreached });
    await this.events.emit(tx, 'service.down', { service: service.name, reason: explanation.reason });
    tx.afterCommit(() =>
      this.logger.error(`Work waits. ${new ServiceError(failure).message}`, {
        hold: 'outage',
        domain: domainOfKey(service.key),
      }),
    );
    return true;
  }

  private areEnough(failing: readonly string[]): boolean {
    const [domains, series] = [
      failing.filter(isDomainKey).length,
      failing.filter((one) => one.startsWith(SERIES_KEY_PREFIX)).length,
    ];
    return (
      Math.max(domains, series) >= WITNESSES ||
      failing.length - domains - series >= this.settings.circuitBreakerThreshold
    );
  }

  private reopen(tx: Transaction, hold: Hold, kind: 'reopening' | 'strained', allowance: number): Promise<void> {
    const until = this.clock.now() + ALLOWANCE_RESETS * this.settings.circuitBreakerResetMs;
    const reason = `Work with ${hold.name} starts again a little at a time.`;
    return this.holds.place(tx, hold, { kind, reason, allowance, until });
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

  private async announceRecovery(tx: Transaction, { key, name }: Hold): Promise<void> {
    await this.events.emit(tx, 'service.recovered', { service: name });
    tx.afterCommit(() => this.logger.log(`Work goes on: ${name} answers again.`, { domain: domainOfKey(key) }));
  }
}
