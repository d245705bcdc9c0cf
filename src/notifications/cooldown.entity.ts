import { Entity } from 'typeorm';
import { DeadlineColumn, TextColumn } from '../database/columns.js';

@Entity('notification_cooldowns')
export class Cooldown {
  @TextColumn({ primary: true }) mangaId!: string;
  @DeadlineColumn() notifiedAt!: number;
}
