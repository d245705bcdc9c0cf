import { Entity } from 'typeorm';
import { BooleanColumn, JsonColumn, TextColumn, TimeColumn } from '../database/columns.js';
import type { PublicEventType } from '../events/event.js';

export const FORMATS = ['standard', 'discord', 'ntfy', 'gotify', 'telegram', 'apprise'] as const;

export type Format = (typeof FORMATS)[number];

@Entity('subscriptions')
export class Subscription {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn({ nullable: true }) name!: string | null;
  /** Often a secret in itself, so it stays out of logs and errors. */
  @TextColumn() url!: string;
  @JsonColumn() events!: PublicEventType[];
  @JsonColumn({ default: '[]' }) tags!: string[];
  @JsonColumn({ default: '[]' }) mangaIds!: string[];
  @TextColumn() format!: Format;
  @TextColumn() secret!: string;
  /** The receiver said that it is gone. A test that arrives turns it on again. */
  @BooleanColumn() isDisabled!: boolean;
  @TimeColumn() createdAt!: string;
}

/** The part of a URL that is no secret. */
export function originOf(url: string): string {
  return new URL(url).origin;
}

/** Follows "the subscription" in a sentence. */
export function labelOf({ name, url }: Subscription): string {
  return name === null ? `to ${originOf(url)}` : `"${name}"`;
}

export function listenerIdOf({ id }: Subscription): string {
  return `subscription:${id}`;
}
