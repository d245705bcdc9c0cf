export const REVIEW_REASONS = [
  'numbers_restart',
  'renumbered',
  'other_series',
  'wild_number',
  'placeholder',
  'approval',
] as const;

export type ReviewReason = (typeof REVIEW_REASONS)[number];
export type Decision = 'approved' | 'rejected';

/** An entry of a source's list that a review is about. */
export interface HeldEntry {
  url: string;
  seriesUrl: string;
  title: string | null;
  number: number;
}
