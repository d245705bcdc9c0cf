import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';

export interface Worker {
  start(): void | Promise<void>;
  /** Starts nothing more, and ends when what is in flight has. */
  stop(): Promise<void>;
  /** Runs once every worker has stopped. */
  afterAll?(): Promise<void>;
}

/** Work starts once the server listens and stops before it closes, because the uploader may need an archive link. */
@Injectable()
export class BackgroundWork implements BeforeApplicationShutdown {
  isStopping = false;
  private readonly workers: Worker[] = [];

  /** Call it from a constructor. */
  add(worker: Worker): void {
    this.workers.push(worker);
  }

  async start(): Promise<void> {
    for (const worker of this.workers) await worker.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    await Promise.all(this.workers.map((worker) => worker.stop()));
    for (const worker of this.workers) await worker.afterAll?.();
  }
}
