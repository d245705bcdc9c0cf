import { type Service, withDetail } from '../common/service-error.js';
import { toIso } from '../common/time/clock.js';
import type { Limits } from './domain-limits.js';
import { type Hold, SERIES_KEY_PREFIX, type WorkKind } from './hold.entity.js';

/** Scans and chapters both want the probe. The kind that had the last one gives the other this head start. */
const PROBE_HEAD_START_MS = 100;

export type Clearance =
  /** The work may start. If there are `probes`, it goes as the probe of those outages. */
  | { isOpen: true; probes: Hold[] }
  /** `until` is null if only a person or another job can end the wait. */
  | { isOpen: false; until: number | null };

/** The holds at one moment. */
export class HoldSnapshot {
  private readonly byKey: Map<string, Hold>;

  constructor(
    readonly all: readonly Hold[],
    private readonly now: number,
  ) {
    this.byKey = new Map(all.map((hold) => [hold.key, hold]));
  }

  /** The holds that are in force on any of these services. */
  on(services: readonly Service[]): Hold[] {
    return services.flatMap(({ key }) => this.byKey.get(key) ?? []).filter((hold) => this.isInForce(hold));
  }

  isInForce({ kind, until }: Hold): boolean {
    return kind === 'throttle' ? until > this.now : kind === 'pause' || kind === 'outage';
  }

  /** Those that let only so many chapters through at once. */
  get allowances(): (Hold & { allowance: number })[] {
    return this.all.filter(
      (hold): hold is Hold & { allowance: number } =>
        hold.allowance !== null && hold.kind !== 'outage' && hold.until > this.now,
    );
  }

  clearance(services: readonly Service[], work: WorkKind): Clearance {
    const holds = this.on(services);
    if (holds.some(({ kind }) => kind === 'pause')) return { isOpen: false, until: null };
    const ends = holds.map(({ until, lastProbe }) => until + (lastProbe === work ? PROBE_HEAD_START_MS : 0));
    const until = Math.max(0, ...ends);
    return until > this.now ? { isOpen: false, until } : { isOpen: true, probes: holds };
  }

  /** @deprecated Ask `Admission`. */
  admit({ domain, isActive }: Limits, services: readonly Service[], work: WorkKind): Hold[] {
    if (!isActive) throw new Error(describeInactive(domain));
    const clearance = this.clearance(services, work);
    if (!clearance.isOpen) throw new Error(this.on(services).map(describeHold).join(' '));
    return clearance.probes;
  }

  heldMangaIds(): string[] {
    const holds = this.all.filter((hold) => hold.key.startsWith(SERIES_KEY_PREFIX) && this.isInForce(hold));
    return holds.map(({ key }) => key.slice(SERIES_KEY_PREFIX.length));
  }
}

export function describeHold({ kind, reason, detail, until }: Hold): string {
  const sentence = withDetail(reason, detail);
  return kind === 'throttle' ? `${sentence} Work goes on at ${toIso(until)}.` : sentence;
}

export function describeInactive(domain: string): string {
  return `${domain} is switched off.`;
}
