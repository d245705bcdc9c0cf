import { sameUrlKey } from '../../common/urls.js';
import type { Decision, ReviewReason } from '../../model/review.js';
import type { Review } from '../store/review.entity.js';
import { type Doubt, OF_A_SOURCE } from './doubts/doubt.js';

/** What the operator has answered about one series. */
export class Decisions {
  private readonly byCause = new Map<string, Decision>();
  private readonly byEntry = new Map<string, Decision>();

  /** The oldest first. */
  constructor(private readonly reviews: readonly Review[]) {
    for (const { reason, cause, entries, decision } of reviews) {
      if (decision === null) continue;
      if (OF_A_SOURCE.includes(reason)) this.byCause.set(`${reason} ${cause}`, decision);
      else for (const { url } of entries) this.byEntry.set(`${reason} ${sameUrlKey(url)}`, decision);
    }
  }

  onCause({ reason, cause }: Pick<Doubt, 'reason' | 'cause'>): Decision | undefined {
    return this.byCause.get(`${reason} ${cause}`);
  }

  onEntry(reason: ReviewReason, key: string): Decision | undefined {
    return this.byEntry.get(`${reason} ${key}`);
  }

  /** `number_offset` is for a series' first source, so a fallback's is kept with its review. */
  offsetOf(fallbackUrl: string): number {
    const isOfIt = ({ reason, cause, decision }: Review): boolean =>
      reason === 'renumbered' && decision === 'approved' && cause.startsWith(`${sameUrlKey(fallbackUrl)} `);
    return this.reviews.findLast(isOfIt)?.offset ?? 0;
  }
}
