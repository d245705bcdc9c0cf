import { Entity } from 'typeorm';
import {
  BooleanColumn,
  IntegerColumn,
  JsonColumn,
  NumberColumn,
  TextColumn,
  TimeColumn,
} from '../../database/columns.js';
import type { Candidate } from '../../model/chapter.js';

/** Says that an entry of a source's list stands behind a number. */
export interface Binding {
  url: string;
  seriesUrl: string;
  /** The option that gave the number, as it then stood. Null accepts whatever the next scan finds. */
  rule: string | null;
  /** What the source called the entry, and what the rule made of that. Absent if that was not recorded. */
  listed?: number | null;
  ruled?: number | null;
  /** What the source calls it now, while that is in question. */
  relisted?: number | null;
  season?: number;
  /** What it becomes once its file has been moved. */
  afterMove?: Binding;
}

export interface NewerVersion {
  url: string;
  /** It is a preferred group's, rather than the same upload made again. */
  isPreferred: boolean;
}

/** What is known of one chapter number, at the source and in the library. It outlives the chapter's task. */
@Entity('chapters')
export class ChapterRecord {
  @TextColumn({ primary: true }) mangaId!: string;
  @NumberColumn({ primary: true }) number!: number;
  @TextColumn({ nullable: true }) title!: string | null;
  @TextColumn({ nullable: true }) listedUrl!: string | null;
  @TimeColumn({ nullable: true }) releasedAt!: string | null;
  /** Empty if it is not listed, or cannot be had. */
  @JsonColumn() candidates!: Candidate[];
  @BooleanColumn() isListed!: boolean;
  /** First seen after the series' first scan. */
  @BooleanColumn() isRelease!: boolean;
  /** Of a release. */
  @TimeColumn({ nullable: true }) firstSeenAt!: string | null;
  @JsonColumn({ default: '[]' }) bindings!: Binding[];
  /** The page counts of its entries that were too short to be believed, by their URLs. */
  @JsonColumn({ default: '{}' }) shortEntries!: Record<string, number>;
  /** Why the latest scan left it out, though a source has it. */
  @TextColumn({ nullable: true }) withheld!: 'held' | 'rejected' | 'delayed' | null;
  @JsonColumn({ nullable: true }) newer!: NewerVersion | null;

  @BooleanColumn() inLibrary!: boolean;
  @TextColumn({ nullable: true }) libraryId!: string | null;
  /** When a task last saw it in the library. A list that was asked for before then may lack it. */
  @TimeColumn({ nullable: true }) seenAt!: string | null;
  /** When this product published it, and from where. */
  @TimeColumn({ nullable: true }) publishedAt!: string | null;
  @TextColumn({ nullable: true }) publishedUrl!: string | null;
  /** Of the copy that we published. */
  @JsonColumn({ nullable: true }) groups!: string[] | null;
  /** Of that copy, or else as the source once counted. */
  @IntegerColumn({ nullable: true }) pageCount!: number | null;
  /** Stored before its file is given this number, so that a move which a crash has cut is finished first. */
  @NumberColumn({ nullable: true }) movingTo!: number | null;
}

export function blankRecord(mangaId: string, number: number): ChapterRecord {
  const atSource = {
    title: null,
    listedUrl: null,
    releasedAt: null,
    candidates: [],
    isListed: false,
    isRelease: false,
    firstSeenAt: null,
    bindings: [],
    shortEntries: {},
    withheld: null,
    newer: null,
  };
  const inLibrary = {
    inLibrary: false,
    libraryId: null,
    seenAt: null,
    publishedAt: null,
    publishedUrl: null,
    groups: null,
    pageCount: null,
    movingTo: null,
  };
  return { mangaId, number, ...atSource, ...inLibrary };
}
