import { PassThrough } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { SECOND_MS } from '../common/time/clock.js';
import { isShownLive, type ProductEvent } from '../events/event.js';
import { Events } from '../events/events.js';

const HEARTBEAT_MS = 15 * SECOND_MS;
const PROGRESS_EVERY_MS = 250;
const MAX_UNREAD_BYTES = 1024 * 1024;

/** Server-sent events. Nothing is replayed: a client that reconnects reads the state anew. */
@Injectable()
export class EventStreams {
  constructor(private readonly events: Events) {}

  /** Destroy the stream when the client has gone. */
  open(): PassThrough {
    const stream = new PassThrough();
    const write = (text: string): void => {
      if (stream.writableLength > MAX_UNREAD_BYTES) stream.destroy();
      else if (!stream.writableEnded) stream.write(text);
    };
    // Only the latest progress of each series or job is worth sending.
    const progress = new Map<string, ProductEvent>();
    const receive = (event: ProductEvent): void => {
      if (event.type === 'progress') progress.set(event.data.id, event);
      else if (event.type === 'job.progress') progress.set(event.data.job_id, event);
      else if (isShownLive(event)) write(frameOf(event));
    };
    const flush = (): void => {
      for (const event of progress.values()) write(frameOf(event));
      progress.clear();
    };

    const timers = [setInterval(flush, PROGRESS_EVERY_MS), setInterval(() => write(': heartbeat\n\n'), HEARTBEAT_MS)];
    this.events.live.on('event', receive).on('remote', receive);
    stream.on('close', () => {
      timers.forEach(clearInterval);
      this.events.live.off('event', receive).off('remote', receive);
    });
    write('retry: 2000\n\n');
    return stream;
  }
}

function frameOf({ id, type, timestamp, data }: ProductEvent): string {
  return `id: ${id}\nevent: ${type}\ndata: ${JSON.stringify({ type, timestamp, data })}\n\n`;
}
