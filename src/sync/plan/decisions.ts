import { sameUrlKey } from '../../common/urls.js';
import type { Decision, ReviewReason } from '../../model/review.js';
import type { Review } from '../store/review.entity.js';
import type { ChapterRules } from './chapter-rules.js';
import { type Doubt, OF_A_SOURCE } from './doubts/doubt.js';

/** What the operator has answered about one series. */
export class Decisions {
  private readonly byCause = new Map<string, Decision>();
  private readonly byEntry = new Map<string, Decision>();

  /** The oldest first. */
  constructor(private readonly reviews: readonly Review[]) {
    for (const { reason, cause, entries, decision } of reviews) {
      if (decision === null) continue;
      // Approving these changes an option. If the doubt comes again, that has been undone or is not enough.
      if (decision === 'approved' && (reason === 'renumbered' || reason === 'numbers_restart')) continue;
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

  hasSetOffset(offset: number): boolean {
    return offset !== 0 && optionsApprovedIn(this.reviews).numberOffset === offset;
  }
}

/** For a series that has no options of its own, since only jobs have asked for it. */
export function optionsApprovedIn(reviews: readonly Review[]): Pick<ChapterRules, 'numbering' | 'numberOffset'> {
  const approved = reviews.filter(({ decision }) => decision === 'approved');
  return {
    numbering: approved.some(({ reason }) => reason === 'numbers_restart') ? 'continuous' : 'as_listed',
    numberOffset: approved.findLast(({ offset }) => offset !== null)?.offset ?? 0,
  };
}
