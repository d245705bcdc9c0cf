import { Entity, Index } from 'typeorm';
import {
  BooleanColumn,
  DeadlineColumn,
  IntegerColumn,
  JsonColumn,
  TextColumn,
  TimeColumn,
} from '../database/columns.js';
import type { ProductEvent } from './event.js';

/** An event that one listener is owed. It is removed once it has arrived, or been given up. */
@Entity('deliveries')
@Index('ix_deliveries_due', ['listenerId', 'readyAt'])
@Index('ix_deliveries_urgent', ['listenerId', 'isUrgent', 'readyAt'])
export class Delivery {
  @TextColumn({ primary: true }) listenerId!: string;
  @TextColumn({ primary: true }) eventId!: string;
  @JsonColumn() event!: ProductEvent;
  /** It is no good news, and goes before a backlog of that. */
  @BooleanColumn({ default: false }) isUrgent!: boolean;
  @IntegerColumn() failures!: number;
  @DeadlineColumn() readyAt!: number;
  @DeadlineColumn() expiresAt!: number;
}

@Entity('listener_states')
export class ListenerState {
  @TextColumn({ primary: true }) listenerId!: string;
  /** No delivery starts before this. */
  @DeadlineColumn() readyAt!: number;
  /** Good news alone waits until then, and the last digest made it wait so long. */
  @DeadlineColumn({ default: 0 }) quietUntil!: number;
  @IntegerColumn({ default: 0 }) quietMs!: number;
  /** Calls that failed in a row. */
  @IntegerColumn() failures!: number;
  @TimeColumn({ nullable: true }) lastTriedAt!: string | null;
  @TimeColumn({ nullable: true }) lastDeliveredAt!: string | null;
  @TextColumn({ nullable: true }) lastEventType!: string | null;
  @TextColumn({ nullable: true }) lastError!: string | null;
}
