import { Entity, Index } from 'typeorm';
import { TextColumn, TimeColumn } from '../../database/columns.js';
import type { Role } from '../roles.js';

@Entity('api_keys')
@Index('ix_api_keys_hash', ['hash'], { unique: true })
export class NamedKey {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() name!: string;
  @TextColumn() role!: Role;
  /** The key is random and long, so a quick hash is enough. */
  @TextColumn() hash!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) lastUsedAt!: string | null;
}
