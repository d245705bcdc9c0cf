import { Entity } from 'typeorm';
import { BooleanColumn, JsonColumn, TextColumn, TimeColumn } from '../database/columns.js';
import type { PublicEventType } from '../events/event.js';

export const FORMATS = ['standard', 'discord', 'ntfy'] as const;

export type Format = (typeof FORMATS)[number];

@Entity('subscriptions')
export class Subscription {
  @TextColumn({ primary: true }) id!: string;
  /** Often a secret in itself, so it stays out of logs and errors. */
  @TextColumn() url!: string;
  @JsonColumn() events!: PublicEventType[];
  @TextColumn() format!: Format;
  @TextColumn() secret!: string;
  /** The receiver said that it is gone. A test that arrives turns it on again. */
  @BooleanColumn() isDisabled!: boolean;
  @TimeColumn() createdAt!: string;
}

export function listenerIdOf({ id }: Subscription): string {
  return `subscription:${id}`;
}
