import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { Events } from '../../events/events.js';
import { Library, publishingServices } from '../../library/library.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import type { Hold } from '../../limits/hold.entity.js';
import { Holds } from '../../limits/holds.js';
import { Sources } from '../../sources/sources.js';

/** Long enough for MangaDex's chapter quota, which is counted by the minute. */
const LONGEST_WAIT_MS = 90 * SECOND_MS;
/** A source that asks for one short wait after another, and never delivers, is as good as down. */
const MAX_FRUITLESS_WAITS = 4;

/** What stands in the way of a domain's series, and whether it is worth waiting for. */
@Injectable()
export class Obstacles {
  /** Each throttle's strikes when it was first seen since a chapter last arrived. */
  private readonly firstStrikes = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly clock: Clock,
    events: Events,
  ) {
    events.live.on('event', ({ type }) => {
      if (type === 'chapter.published') this.firstStrikes.clear();
    });
  }

  /** The holds on whatever the domain's work needs, and the doubts, which stop nothing. */
  async of(domain: string): Promise<Hold[]> {
    const limits = await this.limits.of(this.database.read, domain);
    const needed = [
      ...this.sources.servicesFor(limits, 'scan'),
      ...this.sources.servicesFor(limits, 'chapter'),
      ...this.library.services.read,
      ...publishingServices(this.library),
    ];
    const holds = await this.holds.snapshot(this.database.read);
    const relevant = holds.all.filter((hold) => needed.some(({ key }) => key === hold.key));
    return relevant.filter((hold) => hold.kind === 'doubt' || holds.isInForce(hold));
  }

  isHopeless({ key, kind, until, strikes }: Hold): boolean {
    if (kind !== 'throttle') return kind !== 'doubt';
    const first = this.firstStrikes.get(key) ?? strikes;
    this.firstStrikes.set(key, first);
    return until - this.clock.now() > LONGEST_WAIT_MS || strikes - first >= MAX_FRUITLESS_WAITS;
  }
}
