import { Entity, Index } from 'typeorm';
import { JsonColumn, NumberColumn, TextColumn, TimeColumn } from '../../database/columns.js';
import type { Decision, HeldEntry, ReviewReason } from '../../model/review.js';

/** A question to the operator. It is removed if its cause goes, and kept once it is answered. */
@Entity('reviews')
@Index('ix_reviews_series', ['mangaId'])
@Index('ix_reviews_open', ['decision', 'createdAt'])
export class Review {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() mangaId!: string;
  @TextColumn() seriesTitle!: string;
  @TextColumn() reason!: ReviewReason;
  @TextColumn() cause!: string;
  @TextColumn() message!: string;
  @JsonColumn() entries!: HeldEntry[];
  /** What approving a renumbering sets. */
  @NumberColumn({ nullable: true }) offset!: number | null;
  @TextColumn({ nullable: true }) decision!: Decision | null;
  @TimeColumn() createdAt!: string;
}
