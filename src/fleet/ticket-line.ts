import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { createPostgresBackend, type Job, withBackend } from 'bullmq';
import type pg from 'pg';
import { messageOf } from '../common/text/text.js';
import { SECOND_MS, sleep } from '../common/time/clock.js';
import { persistently } from '../runtime/persistently.js';
import { RunningWork } from '../runtime/running-work.js';
import { WorkLoop } from '../runtime/work-loop.js';
import type { Claim, Work } from '../sync/index.js';
import { Lease } from './lease.js';

const { Queue, Worker } = withBackend(createPostgresBackend);

/** BullMQ pauses after a refused connection only. After a reset or a failed name lookup it would try again at once. */
class PatientWorker extends Worker {
  protected override async moveToActive(token: string, name?: string): Promise<Job> {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      await sleep(SECOND_MS);
      throw error;
    }
  }
}

const MAX_WAITING_TICKETS = 100;
/** An outlook reads every domain, so a busy fleet does not pay for one with each chapter. */
const ENOUGH_WAITING_TICKETS = 20;
const FORGET_WHEN_DONE = { removeOnComplete: true, removeOnFail: true };

/**
 * One BullMQ queue, for one kind of work. A job is a ticket: leave for one worker to claim whatever the schedule
 * offers at that moment. The claim is made in the job's name, so when BullMQ finds a job stalled, it is known
 * what to take back. A backlog that cannot start has no tickets, and so causes no churn.
 */
export class TicketLine {
  readonly running = new RunningWork(() => undefined);
  private readonly logger: Logger;
  private readonly queue: InstanceType<typeof Queue>;
  private worker?: PatientWorker;
  private readonly recovery: WorkLoop;
  private readonly lockMs: number;
  private readonly leases = new Map<Job, Lease>();
  private isClosing = false;

  constructor(
    readonly work: Work,
    private readonly pool: pg.Pool,
    private readonly leaseMs: number,
    /** Called when the schedule may offer something else than before. */
    private readonly onChange: () => void,
  ) {
    this.logger = new Logger(`Queue of ${work.kind}`);
    this.lockMs = Math.round(leaseMs * 0.7);
    this.recovery = new WorkLoop(`Recovery of ${work.kind}`, () => this.takeBackOrphans());
    this.queue = new Queue(work.kind, { connection: pool }).on('error', (error) => this.logger.debug(messageOf(error)));
  }

  async startWorking(): Promise<void> {
    this.worker = new PatientWorker(this.work.kind, (job) => this.redeem(job), {
      connection: this.pool,
      concurrency: this.work.slots,
      // A lock's life, and the two rounds in which a stall is noticed, add up to about one lease.
      lockDuration: this.lockMs,
      lockRenewTime: Math.round(this.leaseMs * 0.2),
      stalledInterval: Math.round(this.leaseMs * 0.15),
      // A ticket is never the cause of its worker's death, so it is handed on however often.
      maxStalledCount: 1_000_000,
      runRetryDelay: SECOND_MS,
    });
    this.worker.on('error', (error) => this.logger.debug(messageOf(error)));
    this.worker.on('locksRenewed', ({ jobIds }) => this.leasesOf(jobIds).forEach((lease) => lease.renew()));
    this.worker.on('lockRenewalFailed', (jobIds) => this.leasesOf(jobIds).forEach((lease) => lease.lose()));
    // A stalled ticket goes to the back of the queue, and its domain's slot must not wait for that.
    this.worker.on('stalled', () => this.recover());
    this.recovery.start();
    await this.worker.waitUntilReady();
  }

  /** Issues tickets for what may start now. Gives the time at which to do so again. */
  async feed(): Promise<number | null> {
    const waiting = await this.queue.getWaitingCount();
    // Any ticket is good for any offer, and each that is taken brings us back here.
    if (waiting >= ENOUGH_WAITING_TICKETS) return null;
    const { startable, nextAt } = await this.work.outlook();
    const lacking = Math.min(startable, MAX_WAITING_TICKETS) - waiting;
    const newTicket = () => ({ name: 'ticket', data: {}, opts: { jobId: randomUUID(), ...FORGET_WHEN_DONE } });
    if (lacking > 0) await this.queue.addBulk(Array.from({ length: lacking }, newTicket));
    return nextAt;
  }

  /** Takes back the claims of workers that have gone. Cheap, and safe to call at any time. */
  recover(): void {
    this.recovery.wake();
  }

  async close(timeoutMs: number): Promise<void> {
    this.isClosing = true;
    const closing = this.worker?.close();
    await this.running.drain(timeoutMs);
    await Promise.all([closing, this.recovery.stop()]);
    await this.queue.close();
  }

  /** A claim is an orphan once its ticket has stalled, or has gone, as with those that came with a copied database. */
  private async takeBackOrphans(): Promise<null> {
    // In this order, so that a claim made in between is not taken for one.
    const claimants = await this.work.claimants();
    const living = new Set(claimants.length > 0 ? (await this.queue.getActive()).map(claimantOf) : []);
    for (const claimant of new Set(claimants)) {
      if (!living.has(claimant)) await this.work.takeBack(claimant);
    }
    return null;
  }

  private leasesOf(ticketIds: string[]): Lease[] {
    return [...this.leases].flatMap(([{ id = '' }, lease]) => (ticketIds.includes(id) ? lease : []));
  }

  private async redeem(ticket: Job): Promise<void> {
    if (ticket.attemptsStarted > 1) this.recover();
    const [claimant, lease] = [claimantOf(ticket), new Lease(this.lockMs)];
    this.leases.set(ticket, lease);
    try {
      const claim = await this.claim(claimant, lease);
      this.onChange();
      if (claim) await this.run(claim, lease);
      // Work that was dropped in an outage could not say so, and its ticket may never stall.
      if (lease.isLost) await this.keepTrying('A dropped claim', () => this.work.takeBack(claimant));
    } finally {
      lease.end();
      this.leases.delete(ticket);
    }
  }

  private async claim(claimant: string, lease: Lease): Promise<Claim | undefined> {
    let claim: Claim | undefined;
    let mayHaveClaim = false;
    await this.keepTrying('A claim', async () => {
      if (mayHaveClaim) await this.work.takeBack(claimant);
      // If the connection breaks during the commit, the claim may have been made all the same.
      mayHaveClaim = true;
      if (!this.isClosing && !lease.isLost) [claim] = (await this.work.claim(1, claimant)).claims;
    });
    return claim;
  }

  private run(claim: Claim, lease: Lease): Promise<void> {
    const ended = this.running.run(claim.id, (signal) => claim.run(AbortSignal.any([signal, lease.signal])));
    if (this.isClosing) this.running.abort(claim.id);
    return ended;
  }

  private keepTrying(what: string, store: () => Promise<void>): Promise<void> {
    return persistently(what, () => this.isClosing, store);
  }
}

/** Each delivery of a ticket has a name of its own, so that a worker that wakes cannot undo its successor's claim. */
function claimantOf({ id = '', attemptsStarted }: Pick<Job, 'id' | 'attemptsStarted'>): string {
  return `${id}/${attemptsStarted}`;
}
