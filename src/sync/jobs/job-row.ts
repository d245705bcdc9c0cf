import { BooleanColumn, IntegerColumn, NumberColumn, TextColumn, TimeColumn } from '../../database/columns.js';

/** The columns that both kinds of job have. */
export abstract class JobRow {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() mangaId!: string;
  @TextColumn() mangaUrl!: string;
  @TextColumn() seriesTitle!: string;
  @BooleanColumn() needsTitle!: boolean;
  @IntegerColumn() priority!: number;
  @NumberColumn({ nullable: true }) startChapter!: number | null;
  @NumberColumn({ nullable: true }) endChapter!: number | null;
  /** For chapters whose source gives no date. */
  @TimeColumn({ nullable: true }) defaultReleaseDate!: string | null;
  @TextColumn({ nullable: true }) error!: string | null;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}
