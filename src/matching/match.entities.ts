import { Entity, Index } from 'typeorm';
import { BooleanColumn, IntegerColumn, JsonColumn, TextColumn, TimeColumn } from '../database/columns.js';
import type { FoundSeries } from '../sources/search.js';

export const MATCH_KINDS = ['titles', 'folders', 'list', 'file', 'move'] as const;
export const MATCH_STATUSES = ['running', 'done', 'cancelled'] as const;
/** In the order in which rows are shown: those that need a person come first. */
export const CONFIDENCES = ['likely', 'none', 'sure'] as const;
export const OUTCOMES = ['registered', 'adopted', 'moved', 'unchanged', 'failed'] as const;

export type MatchKind = (typeof MATCH_KINDS)[number];
export type MatchStatus = (typeof MATCH_STATUSES)[number];
export type Confidence = (typeof CONFIDENCES)[number];
export type Outcome = (typeof OUTCOMES)[number];

/** What is known of a row's series before any site is asked. */
export interface Clues {
  /** What it is called. */
  names: string[];
  /** Worth a search, but no proof, since a series shares other titles with its spin-offs. */
  otherNames?: string[];
  /** Of the series or its chapters. */
  urls?: string[];
  /** Its address without the host, and what a backup calls that site. */
  path?: string;
  siteName?: string;
  malId?: string;
  lastChapter?: number;
  /** It gives up a source for this one, which must have chapters in the default language. */
  needsLanguage?: boolean;
  /** Why a person must look, whatever is found. */
  caution?: string;

  // What applying the row needs.
  folder?: string;
  mangaId?: string;
  language?: string;
  excludedGroups?: string[];
  tags?: string[];
}

export interface Verdict {
  confidence: Confidence;
  /** The best first. */
  candidates: FoundSeries[];
  /** Why it is not sure, or what else a person should know. */
  note: string | null;
}

/** One search for many series. */
@Entity('matches')
export class Match {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() kind!: MatchKind;
  @TextColumn() status!: MatchStatus;
  @TextColumn({ nullable: true }) fromDomain!: string | null;
  @TextColumn({ nullable: true }) toDomain!: string | null;
  @TextColumn({ nullable: true }) waitingFor!: string | null;
  @TimeColumn() createdAt!: string;
}

@Entity('match_rows')
@Index('ix_match_rows_rank', ['matchId', 'rank', 'id'])
export class MatchRow {
  @TextColumn({ primary: true }) matchId!: string;
  /** Its place in the input, from 1. */
  @IntegerColumn({ primary: true }) id!: number;
  @TextColumn() title!: string;
  @JsonColumn() clues!: Clues;
  /** Null until it has been looked for. */
  @TextColumn({ nullable: true }) confidence!: Confidence | null;
  /** Sorts the rows; see `rankOf`. */
  @IntegerColumn() rank!: number;
  @JsonColumn() candidates!: FoundSeries[];
  @TextColumn({ nullable: true }) note!: string | null;
  /** It is not sure, and a site that might have known gave no answer. */
  @BooleanColumn() isIncomplete!: boolean;
  @TextColumn({ nullable: true }) outcome!: Outcome | null;
  @TextColumn({ nullable: true }) outcomeReason!: string | null;
  @TextColumn({ nullable: true }) seriesId!: string | null;
}

export function rankOf(confidence: Confidence | null): number {
  return confidence === null ? CONFIDENCES.length : CONFIDENCES.indexOf(confidence);
}

export function isApplied({ outcome }: Pick<MatchRow, 'outcome'>): boolean {
  return outcome !== null && outcome !== 'failed';
}

/** Whether a match looks on this domain: never on the one that it moves series from, and only on the one it names. */
export function looksOn(match: Partial<Pick<Match, 'fromDomain' | 'toDomain'>>, domain: string): boolean {
  return domain !== match.fromDomain && domain === (match.toDomain ?? domain);
}
