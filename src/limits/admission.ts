import { Injectable } from '@nestjs/common';
import { domainOfKey, domainService, imageHostService, isDomainKey, type Service } from '../common/service-error.js';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import type { Reader } from '../database/reader.js';
import type { Limits } from './domain-limits.js';
import { describeHold, describeInactive, type HoldSnapshot } from './hold-snapshot.js';
import type { Hold, WorkKind } from './hold.entity.js';
import { Holds } from './holds.js';

export const MAX_SCANS_PER_DOMAIN = 2;

/** Work that wants to start. */
export interface Applicant {
  work: WorkKind;
  /** What it passes through. */
  services: readonly Service[];
  /** Of its domain. Absent for a step that needs none, such as publishing. */
  limits?: Limits;
  /** How much work of its kind the domain has. Absent for work that has its slot already, or needs none. */
  load?: { running: number; lastStartedAt?: number };
  /** How many chapters are being worked on in all. Needed only while a service is reopening. */
  runningInAll?: number;
  /** The keys of the outages that it is already the probe of. */
  probing?: readonly string[];
  /** Whether it may go as the probe of an outage whose circuit breaker is half-open. */
  mayProbe?: boolean;
}

export interface Admitted {
  isAdmitted: true;
  /** The outages that it would probe. */
  probes: Hold[];
  /** How many of its kind could start on the domain at once. */
  room: number;
}

export interface Refused {
  isAdmitted: false;
  cause: 'switched_off' | 'hold' | 'full' | 'delay';
  /** Sentences for people. */
  reasons: string[];
  /** Null if time alone does not end the wait. */
  until: number | null;
}

export type Verdict = Admitted | Refused;

/** Answers for one moment, so that a schedule can ask about every domain with one read. */
export class AdmissionSnapshot {
  constructor(
    readonly holds: HoldSnapshot,
    private readonly now: number,
  ) {}

  /** The domains that have an outage. For chapters, one of their image host is enough. */
  domainsDown(work: WorkKind): string[] {
    const keysOf = (domain: string): string[] =>
      [domainService(domain), ...(work === 'chapter' ? [imageHostService(domain)] : [])].map(({ key }) => key);
    return this.holds.all.flatMap(({ kind, key }) => {
      const domain = domainOfKey(key);
      return kind === 'outage' && domain !== undefined && keysOf(domain).includes(key) ? [domain] : [];
    });
  }

  /** Whether work may be moved to a domain from one that is down. A wait that will end is no bar. */
  canStandIn({ domain, isActive }: Limits, work: WorkKind): boolean {
    return isActive && !this.domainsDown(work).includes(domain);
  }

  verdictOn({ work, services, limits, load, runningInAll = 0, probing = [], mayProbe = false }: Applicant): Verdict {
    if (limits && !limits.isActive) return refused('switched_off', [describeInactive(limits.domain)], null);

    const needed = services.filter(({ key }) => !probing.includes(key));
    const clearance = this.holds.clearance(needed, work);
    if (!clearance.isOpen || (clearance.probes.length > 0 && !mayProbe)) {
      return refused('hold', this.holds.on(needed).map(describeHold), clearance.isOpen ? null : clearance.until);
    }
    const { probes } = clearance;
    const isUsedUp = ({ key, allowance }: Hold & { allowance: number }): boolean =>
      services.some((one) => one.key === key) && (isDomainKey(key) ? (load?.running ?? 0) : runningInAll) >= allowance;
    const reopening = work === 'chapter' ? this.holds.allowances.find(isUsedUp) : undefined;
    if (reopening) return refused('full', [reopening.reason], reopening.until);
    if (!limits || !load) return { isAdmitted: true, probes, room: 1 };

    const [slots, delayMs] =
      work === 'scan' ? [MAX_SCANS_PER_DOMAIN, 0] : [limits.maxConcurrentChapters, limits.delayBetweenChaptersMs];
    if (load.running >= slots) return refused('full', [`${limits.domain} has no free slot.`], null);
    const turnAt = (load.lastStartedAt ?? 0) + delayMs;
    if (turnAt > this.now) return refused('delay', [describeDelay(limits)], turnAt);
    return { isAdmitted: true, probes, room: delayMs > 0 || probes.length > 0 ? 1 : slots - load.running };
  }
}

/** The one place that says whether work may start on a domain and, if not, why and until when. */
@Injectable()
export class Admission {
  constructor(
    private readonly holds: Holds,
    private readonly clock: Clock,
  ) {}

  async snapshot(reader: Reader): Promise<AdmissionSnapshot> {
    return new AdmissionSnapshot(await this.holds.snapshot(reader), this.clock.now());
  }

  async verdictOn(reader: Reader, applicant: Applicant): Promise<Verdict> {
    return (await this.snapshot(reader)).verdictOn(applicant);
  }
}

export function describeDelay({ domain, delayBetweenChaptersMs }: Limits): string {
  return `${domain} allows one chapter every ${delayBetweenChaptersMs / SECOND_MS} s.`;
}

function refused(cause: Refused['cause'], reasons: string[], until: number | null): Refused {
  return { isAdmitted: false, cause, reasons, until };
}
