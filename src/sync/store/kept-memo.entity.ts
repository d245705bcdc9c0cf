import { Entity } from 'typeorm';
import { JsonColumn, TextColumn } from '../../database/columns.js';

/** The memo that a source gave with its last listing of a series. */
@Entity('list_memos')
export class KeptMemo {
  @TextColumn({ primary: true }) mangaId!: string;
  /** The source, the language and the address. With any of them changed, the memo is of no use. */
  @TextColumn({ primary: true }) listKey!: string;
  @JsonColumn({ nullable: true }) stamp!: unknown;
  @JsonColumn({ nullable: true }) list!: unknown;
}
