import { Entity, Index } from 'typeorm';
import type { VolumeContents } from '../../chapter-numbers/volume-contents.js';
import { BooleanColumn, JsonColumn, NumberColumn, TextColumn } from '../../database/columns.js';

/** Which folder is a series'. It is chosen once, so a new title moves nothing. */
@Entity('library_folders')
@Index('ix_library_folders_path_key', ['pathKey'])
@Index('ix_library_folders_moving', ['movingTo'], { where: 'moving_to IS NOT NULL' })
export class SeriesFolder {
  @TextColumn({ primary: true }) mangaId!: string;
  /** From the library's root, with `/` between its parts. */
  @TextColumn() path!: string;
  /** Shared by names that Kavita would take for the same. No new folder gets one that is taken. */
  @TextColumn() pathKey!: string;
  /** ComicInfo's `Series`, by which readers group the files. */
  @TextColumn() seriesName!: string;
  /** Another tool made the folder, so its cover and series.json are not ours to change. */
  @BooleanColumn() isAdopted!: boolean;
  /** Stored before the folder is moved there, so that a move which a crash has cut is finished first. */
  @TextColumn({ nullable: true }) movingTo!: string | null;
  /** Who asked for its latest move, for the history. */
  @TextColumn({ nullable: true }) movedBy?: string | null;
}

export type BookKind = 'chapter' | 'volume' | 'unknown';

/** What was learnt from a file or image folder, so that it is opened again only when it has changed. */
@Entity('library_files')
@Index('ix_library_files_damaged', ['mangaId'], { where: 'damage IS NOT NULL' })
export class Book {
  @TextColumn({ primary: true }) mangaId!: string;
  /** From the series' folder, so with its volume's folder if it lies in one. */
  @TextColumn({ primary: true }) name!: string;
  /** Size and time of change. */
  @TextColumn() fingerprint!: string;
  @TextColumn() kind!: BookKind;
  @NumberColumn({ nullable: true }) chapterNumber!: number | null;
  /** Of a volume. */
  @JsonColumn({ nullable: true }) holds!: VolumeContents | null;
  /** Null until it has been measured. */
  @NumberColumn({ nullable: true }) sizeBytes!: number | null;
  @TextColumn({ nullable: true }) seriesName!: string | null;
  /** ComicInfo's `Web`: where it was fetched from. */
  @TextColumn({ nullable: true }) sourceUrl!: string | null;
  @BooleanColumn() isImageFolder!: boolean;
  /** What is known to be wrong with it. Opening it shows some damage, and `verify` the rest. */
  @TextColumn({ nullable: true }) damage!: string | null;
}
