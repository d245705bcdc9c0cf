import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { Library, publishingServices } from '../library/library.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { IdleOutages } from '../limits/idle-outages.js';
import { Pause } from '../limits/pause.js';
import { Sources } from '../sources/sources.js';
import { scanRepository } from './store/scan.repository.js';
import { seriesRepository } from './store/series.repository.js';
import { taskRepository } from './store/task.repository.js';
import { Tasks } from './tasks/tasks.js';

/** What outages mean for scans and tasks: which of them are still waited for, and whose attempts they give back. */
@Injectable()
export class OutageEffects {
  constructor(
    private readonly tasks: Tasks,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly library: Library,
    private readonly pause: Pause,
    events: Events,
    idleOutages: IdleOutages,
  ) {
    events.observe('outage.learnt', (tx, { subjects }) => this.giveAttemptsBack(tx, subjects));
    idleOutages.addDemand((reader) => this.neededServices(reader));
  }

  private async giveAttemptsBack(tx: Transaction, taskIds: string[]): Promise<void> {
    await tx.lockSeries(await taskRepository.unfinishedAmong(tx, taskIds));
    for (const task of await taskRepository.unfinishedAmong(tx, taskIds)) {
      if (task.status !== 'failed') {
        await this.tasks.change(tx, task, {
          retryCount: 0,
          wasExcused: true,
          readyAt: task.commitState === 'none' ? 0 : task.readyAt,
        });
        continue;
      }
      await this.tasks.retry(tx, [task]);
      for (const revived of await taskRepository.unfinishedAmong(tx, [task.id])) {
        await this.tasks.change(tx, revived, { wasExcused: true });
      }
      const series = await seriesRepository.find(tx, task.mangaId);
      const isCleanAgain = series?.round === 'failed' && (await taskRepository.failedOf(tx, series, 1)).length === 0;
      if (isCleanAgain) await seriesRepository.change(tx, series, { round: 'clean' });
    }
  }

  private async neededServices(reader: Reader): Promise<Service[]> {
    const limitsOf = await this.limits.ofAll(reader);
    // Work that is paused sends no probe.
    const isActive = (domain: string): boolean => limitsOf(domain).isActive;
    const ofScans = (await scanRepository.domains(reader)).filter(isActive);
    const ofTasks = (await this.pause.isPaused()) ? [] : (await taskRepository.activeDomains(reader)).filter(isActive);
    return [
      ...ofScans.flatMap((domain) => [
        ...this.sources.servicesFor(limitsOf(domain), 'scan'),
        ...this.library.services.read,
      ]),
      ...ofTasks.flatMap((domain) => [
        ...this.sources.servicesFor(limitsOf(domain), 'chapter'),
        ...publishingServices(this.library),
      ]),
    ];
  }
}
