import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { createPostgresBackend, type Job, withBackend } from 'bullmq';
import type pg from 'pg';
import { messageOf } from '../common/text/text.js';
import { SECOND_MS } from '../common/time/clock.js';
import { persistently } from '../common/work/persistently.js';
import { RunningWork } from '../common/work/running-work.js';
import type { Work } from '../sync/dispatch/work.js';

const { Queue, Worker } = withBackend(createPostgresBackend);

const MAX_WAITING_TICKETS = 100;
const FORGET_WHEN_DONE = { removeOnComplete: true, removeOnFail: true };

/**
 * One BullMQ queue, for one kind of work. A job is a ticket: leave for one worker to claim whatever the schedule
 * offers at that moment. The claim is made in the job's name, so when BullMQ hands a stalled job to another worker,
 * that one knows what to take back. A backlog that cannot start has no tickets, and so causes no churn.
 */
export class TicketLine {
  readonly running = new RunningWork(() => undefined);
  private readonly logger: Logger;
  private readonly queue: InstanceType<typeof Queue>;
  private worker?: InstanceType<typeof Worker>;
  /** The work that each of this process's tickets has claimed. */
  private readonly claims = new Map<string, string>();
  private isClosing = false;

  constructor(
    readonly work: Work,
    private readonly pool: pg.Pool,
    /** Called when the schedule may offer something else than before. */
    private readonly onChange: () => void,
  ) {
    this.logger = new Logger(`Queue of ${work.kind}`);
    this.queue = new Queue(work.kind, { connection: pool }).on('error', (error) => this.logger.debug(messageOf(error)));
  }

  async startWorking(leaseMs: number): Promise<void> {
    this.worker = new Worker(this.work.kind, (job) => this.redeem(job), {
      connection: this.pool,
      concurrency: this.work.slots,
      // A lock's life, and the two rounds in which a stall is noticed, add up to about one lease.
      lockDuration: Math.round(leaseMs * 0.7),
      lockRenewTime: Math.round(leaseMs * 0.2),
      stalledInterval: Math.round(leaseMs * 0.15),
      // A ticket is never the cause of its worker's death, so it is handed on however often.
      maxStalledCount: 1_000_000,
      runRetryDelay: SECOND_MS,
    });
    this.worker.on('error', (error) => this.logger.debug(messageOf(error)));
    this.worker.on('lockRenewalFailed', (jobIds) =>
      jobIds.forEach((jobId) => this.running.abort(this.claims.get(jobId) ?? '')),
    );
    await this.worker.waitUntilReady();
  }

  /** Issues tickets for what may start now. Gives the time at which to do so again. */
  async feed(): Promise<number | null> {
    const { startable, nextAt } = await this.work.look();
    const lacking = startable > 0 ? Math.min(startable, MAX_WAITING_TICKETS) - (await this.queue.getWaitingCount()) : 0;
    const newTicket = () => ({ name: 'ticket', data: {}, opts: { jobId: randomUUID(), ...FORGET_WHEN_DONE } });
    if (lacking > 0) await this.queue.addBulk(Array.from({ length: lacking }, newTicket));
    return nextAt;
  }

  /** Takes back the claims whose ticket BullMQ no longer has, such as those that came with a copied database. */
  async takeBackOrphans(): Promise<void> {
    const holders = await this.work.holders();
    if (holders.length === 0) return;
    const tickets = new Set(await this.queue.getRanges(['active', 'waiting'], 0, -1));
    for (const holder of holders.filter((one) => !tickets.has(one))) await this.work.takeBack(holder);
  }

  async close(timeoutMs: number): Promise<void> {
    this.isClosing = true;
    const closing = this.worker?.close();
    await this.running.drain(timeoutMs);
    await closing;
    await this.queue.close();
  }

  private async redeem({ id: ticket = '', attemptsStarted }: Job): Promise<void> {
    let mayHoldClaim = attemptsStarted > 1;
    let ended: Promise<void> | undefined;
    await persistently(
      'A claim',
      () => this.isClosing,
      async () => {
        if (mayHoldClaim) await this.work.takeBack(ticket);
        // If the connection breaks during the commit, the claim may have been made all the same.
        mayHoldClaim = true;
        const [claim] = this.isClosing ? [] : (await this.work.claim(1, ticket)).claims;
        if (!claim) return;
        this.claims.set(ticket, claim.id);
        ended = this.running.run(claim.id, (signal) => claim.run(signal));
        if (this.isClosing) this.running.abort(claim.id);
      },
    );
    this.onChange();
    await ended;
    this.claims.delete(ticket);
  }
}
