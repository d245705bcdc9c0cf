import { Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import type { Service } from '../../common/service-error.js';
import { SECOND_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { Library, publishingServices } from '../../library/library.js';
import { Admission, type AdmissionSnapshot, describeDelay } from '../../limits/admission.js';
import { DATABASE } from '../../limits/database-watch.js';
import { DomainLimits, type Limits } from '../../limits/domain-limits.js';
import { seriesService } from '../../limits/hold.entity.js';
import { UnstoredOutages } from '../../limits/unstored-outages.js';
import { Sources } from '../../sources/sources.js';
import { laneRepository, type Wait } from '../store/lane.repository.js';

/** A shorter delay between chapters is the normal pace, and no reason to show. */
const NOTABLE_DELAY_MS = 10 * SECOND_MS;

/** Says what the work on a series waits for. */
@Injectable()
export class WaitingReasons {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly admission: Admission,
    private readonly unstoredOutages: UnstoredOutages,
  ) {}

  /** By `manga_id`, for those that have to wait. */
  async of(mangaIds: readonly string[]): Promise<Map<string, string>> {
    const reasons = new Map<string, string>();
    const waits = await laneRepository.waitsOf(this.database.read, mangaIds);
    if (waits.length === 0) return reasons;
    const admission = await this.admission.snapshot(this.database.read);
    const ofDatabase = this.unstoredOutages.of(DATABASE);
    for (const mangaId of mangaIds) {
      const own = waits.filter((wait) => wait.manga_id === mangaId);
      const isMoving = own.some(({ state }) => state === 'running');
      const sentences = own.length > 0 && ofDatabase ? [ofDatabase.reason] : [];
      for (const wait of own) sentences.push(...(await this.explain(wait, admission, isMoving)));
      if (sentences.length > 0) reasons.set(mangaId, distinct(sentences).join(' '));
    }
    return reasons;
  }

  private async explain(
    { manga_id: mangaId, domain, state }: Wait,
    admission: AdmissionSnapshot,
    isMoving: boolean,
  ): Promise<string[]> {
    const work = state === 'scan' ? 'scan' : 'chapter';
    const reasonsAgainst = (services: Service[], limits?: Limits): string[] => {
      const verdict = admission.verdictOn({ work, services, limits });
      return verdict.isAdmitted ? [] : verdict.reasons;
    };
    const ofLibrary = reasonsAgainst(
      work === 'scan' ? this.library.services.read : [...publishingServices(this.library), seriesService(mangaId)],
    );
    if (state === 'scraped' || state === 'running') return ofLibrary;

    const limits = await this.limits.of(this.database.read, domain);
    const reasons = [
      ...ofLibrary,
      ...reasonsAgainst(this.sources.servicesFor(limits, work)),
      ...reasonsAgainst([], limits),
    ];
    const isPaced = work === 'chapter' && !isMoving && limits.delayBetweenChaptersMs >= NOTABLE_DELAY_MS;
    return isPaced && reasons.length === 0 ? [describeDelay(limits)] : reasons;
  }
}
