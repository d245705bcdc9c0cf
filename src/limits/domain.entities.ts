import { Entity } from 'typeorm';
import {
  BooleanColumn,
  DeadlineColumn,
  IntegerColumn,
  NumberColumn,
  TextColumn,
  TimeColumn,
} from '../database/columns.js';

/** What the operator has set for a domain. One without a row has the defaults. */
@Entity('source_domains')
export class SourceDomain {
  @TextColumn({ primary: true }) domain!: string;
  @IntegerColumn() delayBetweenChaptersMs!: number;
  @IntegerColumn() maxConcurrentChapters!: number;
  @BooleanColumn() isActive!: boolean;
  @TextColumn({ nullable: true }) notes!: string | null;
  /** `auto`, or the name of the source that reads this domain. */
  @TextColumn() source!: string;
  /** Any of its pages. With it, the site is searched though it has no series, or the scraper reads them. */
  @TextColumn({ nullable: true }) siteUrl?: string | null;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}

/** Where a domain's pace stands. Every domain that has had work has a row. */
@Entity('domain_gates')
export class DomainGate {
  @TextColumn({ primary: true }) domain!: string;
  @DeadlineColumn() lastClaimAt!: number;
  @DeadlineColumn() lastRequestAt!: number;
  @NumberColumn() lastScanTurn!: number;
}
