import { Entity } from 'typeorm';
import { BooleanColumn, JsonColumn, NumberColumn, TextColumn, TimeColumn } from '../../database/columns.js';
import type { Candidate } from '../../model/chapter.js';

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

  @BooleanColumn() inLibrary!: boolean;
  @TextColumn({ nullable: true }) libraryId!: string | null;
  /** When a task last saw it in the library. A list that was asked for before then may lack it. */
  @TimeColumn({ nullable: true }) seenAt!: string | null;
  /** When this product published it, and from where. */
  @TimeColumn({ nullable: true }) publishedAt!: string | null;
  @TextColumn({ nullable: true }) publishedUrl!: string | null;
}

export function blankRecord(mangaId: string, number: number): ChapterRecord {
  const atSource = {
    title: null,
    listedUrl: null,
    releasedAt: null,
    candidates: [],
    isListed: false,
    isRelease: false,
  };
  const inLibrary = { inLibrary: false, libraryId: null, seenAt: null, publishedAt: null, publishedUrl: null };
  return { mangaId, number, ...atSource, ...inLibrary };
}
