import { Injectable, Logger } from '@nestjs/common';
import type pg from 'pg';
import { messageOf } from '../common/text/text.js';
import { SECOND_MS } from '../common/time/clock.js';
import { WorkLoop } from '../runtime/work-loop.js';
import { PostgresEngine } from '../database/postgres.engine.js';

/** PostgreSQL refuses a notification of 8,000 bytes. */
const MAX_PAYLOAD_BYTES = 7500;

export type Topic = 'to_leader' | 'to_everyone' | 'to_apis';

/** Carries hints between processes, by LISTEN and NOTIFY. Any may be lost, and nothing depends on one. */
@Injectable()
export class Channel {
  private readonly logger = new Logger(Channel.name);
  private readonly receivers = new Map<Topic, (message: unknown) => void>();
  private readonly outgoing = new Map<Topic, Set<string>>();
  private readonly sending = new WorkLoop(Channel.name, () => this.flush());
  private readonly listening = new WorkLoop(Channel.name, () => this.listen());
  private client?: pg.PoolClient;

  private onListening = (): void => undefined;

  constructor(private readonly engine: PostgresEngine) {}

  /** `action` runs once it listens, and again after every break, in which hints were missed. */
  whenListening(action: () => void): void {
    this.onListening = action;
  }

  start(): void {
    this.sending.start();
    this.listening.start();
  }

  async stop(): Promise<void> {
    await Promise.all([this.sending.stop(), this.listening.stop()]);
    await this.flush();
    this.disconnect();
  }

  /** Equal messages that are sent together arrive once. */
  send(topic: Topic, message: unknown): void {
    this.outgoing.set(topic, (this.outgoing.get(topic) ?? new Set<string>()).add(JSON.stringify(message)));
    this.sending.wake();
  }

  /** With no receiver, it stops listening to the topic. */
  receive(topic: Topic, receiver?: (message: unknown) => void): void {
    if (receiver) this.receivers.set(topic, receiver);
    else this.receivers.delete(topic);
    this.listening.wake();
  }

  private async flush(): Promise<null> {
    const batches = [...this.outgoing].flatMap(([topic, messages]) =>
      pack(messages).map((payload) => [topic, payload]),
    );
    this.outgoing.clear();
    try {
      for (const batch of batches) await this.engine.pool.query('SELECT pg_notify($1, $2)', batch);
    } catch (error) {
      this.logger.debug(`A hint was not sent. ${messageOf(error)}`);
    }
    return null;
  }

  private async listen(): Promise<number | null> {
    try {
      this.client ??= await this.connect();
      await this.client.query(
        ['UNLISTEN *', ...[...this.receivers.keys()].map((topic) => `LISTEN ${topic}`)].join('; '),
      );
      this.onListening();
      return null;
    } catch {
      this.disconnect();
      return SECOND_MS;
    }
  }

  private async connect(): Promise<pg.PoolClient> {
    const client = await this.engine.pool.connect();
    client.on('notification', ({ channel, payload = '[]' }) => {
      for (const message of JSON.parse(payload) as unknown[]) this.receivers.get(channel as Topic)?.(message);
    });
    client.once('error', () => {
      if (this.client === client) this.disconnect();
      this.listening.wake();
    });
    return client;
  }

  private disconnect(): void {
    this.client?.release(true);
    this.client = undefined;
  }
}

function pack(messages: Iterable<string>): string[] {
  const batches: string[][] = [];
  let bytes = Infinity;
  for (const message of messages) {
    const size = Buffer.byteLength(message) + 1;
    if (size > MAX_PAYLOAD_BYTES) continue;
    if (bytes + size > MAX_PAYLOAD_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(message);
    bytes += size;
  }
  return batches.map((batch) => `[${batch.join()}]`);
}
