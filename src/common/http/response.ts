import type { IncomingHttpHeaders } from 'node:http';
import { type Dispatcher, errors } from 'undici';

/** The connection is paused while this much waits to be read. */
const MAX_UNREAD_BYTES = 1024 * 1024;

/**
 * Takes one reply from undici, and gives its body to one reader.
 * undici's own `request` makes a stream and needs a signal, which cost more than all the rest of a call.
 */
export class Response implements Dispatcher.DispatchHandler, AsyncIterableIterator<Buffer> {
  /** 0 until the headers have come. */
  status = 0;
  headers: IncomingHttpHeaders = {};
  private readonly unread: Buffer[] = [];
  private unreadBytes = 0;
  private hasEnded = false;
  private failure: { reason: unknown } | null = null;
  private controller: Dispatcher.DispatchController | null = null;
  private wake: (() => void) | null = null;

  async awaitHeaders(): Promise<void> {
    while (!this.failure && this.status === 0) await this.change();
    if (this.failure) throw this.failure.reason;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<Buffer, undefined>> {
    while (!this.failure && this.unreadBytes === 0 && !this.hasEnded) await this.change();
    if (this.failure) throw this.failure.reason;
    const chunks = this.unread.splice(0);
    this.unreadBytes = 0;
    const value = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
    return value ? { done: false, value } : { done: true, value };
  }

  /** The reader fails at once, even if there is no connection yet. */
  abort(reason: unknown): void {
    this.fail(reason);
    if (!this.hasEnded) this.controller?.abort(reason as Error);
  }

  /** Closes the connection if more of the reply is still to come. */
  discard(): void {
    if (!this.hasEnded) this.abort(new errors.RequestAbortedError());
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.failure) controller.abort(this.failure.reason as Error);
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: IncomingHttpHeaders): void {
    // They are views of the first 64 kB that came, and would keep all of it until a full garbage collection.
    controller.rawHeaders = null;
    // Such as early hints, which the real reply follows.
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
    this.wake?.();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.unread.push(chunk);
    this.unreadBytes += chunk.length;
    if (this.unreadBytes >= MAX_UNREAD_BYTES) controller.pause();
    this.wake?.();
  }

  onResponseEnd(): void {
    this.hasEnded = true;
    this.wake?.();
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    this.hasEnded = true;
    this.fail(error);
  }

  private fail(reason: unknown): void {
    this.failure ??= { reason };
    this.wake?.();
  }

  private change(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = () => {
        // To resolve a promise twice is slow.
        this.wake = null;
        resolve();
      };
      this.controller?.resume();
    });
  }
}
