import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { WorkSignals } from '../runtime/work-signals.js';
import type { Scan } from './store/scan.entity.js';
import { scanRepository } from './store/scan.repository.js';
import type { Task } from './store/task.entity.js';
import { taskRepository } from './store/task.repository.js';
import { routeTo } from './tasks/candidates.js';
import { Tasks } from './tasks/tasks.js';

const SERIES_PER_WRITE = 20;
const TASKS_PER_PASS = 1000;

/** Work would wait for ever on a site that has died. If it has a fallback that is up, it goes there instead. */
@Injectable()
export class Rerouter {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly tasks: Tasks,
    private readonly signals: WorkSignals,
    private readonly admission: Admission,
  ) {}

  async run(): Promise<void> {
    const { read } = this.database;
    const admission = await this.admission.snapshot(read);
    const [down, downForChapters] = [admission.domainsDown('scan'), admission.domainsDown('chapter')];
    if (downForChapters.length === 0) return;
    const limitsOf = await this.limits.ofAll(read);
    const takesScans = (domain: string): boolean => admission.canStandIn(limitsOf(domain), 'scan');
    const takesChapters = (domain: string): boolean => admission.canStandIn(limitsOf(domain), 'chapter');
    const scans = (await scanRepository.withFallback(read, down)).filter(({ domains }) => domains.some(takesScans));
    const tasks = (await taskRepository.withFallback(read, downForChapters, undefined, TASKS_PER_PASS)).filter(
      (task) => wayOut(task, takesChapters) >= 0,
    );
    const stuck = distinct([...scans, ...tasks].map(({ mangaId }) => mangaId));
    for (const mangaIds of inChunks(stuck, SERIES_PER_WRITE)) {
      await this.database.write(
        async (tx) => {
          await this.moveScans(tx, await scanRepository.withFallback(tx, down, mangaIds), takesScans);
          await this.moveTasks(tx, await taskRepository.withFallback(tx, downForChapters, mangaIds), takesChapters);
        },
        WriteScope.series(...mangaIds),
      );
    }
  }

  private async moveScans(tx: Transaction, scans: Scan[], isUp: (domain: string) => boolean): Promise<void> {
    for (const scan of scans) {
      const domain = scan.domains.find(isUp);
      if (domain === undefined) continue;
      await scanRepository.change(tx, scan, { domain });
      tx.afterCommit(() => this.signals.emit('scans'));
    }
  }

  private async moveTasks(tx: Transaction, tasks: Task[], isUp: (domain: string) => boolean): Promise<void> {
    for (const task of tasks) {
      const index = wayOut(task, isUp);
      if (index >= 0) {
        await this.tasks.change(tx, task, { ...routeTo(task.candidates, index), retryCount: 0, readyAt: 0 });
      }
    }
  }
}

/** The index of the next candidate whose domain is up, or -1. */
function wayOut({ candidates, candidateIndex }: Task, isUp: (domain: string) => boolean): number {
  return candidates.findIndex(({ seriesUrl }, at) => at > candidateIndex && isUp(domainOf(seriesUrl)));
}
