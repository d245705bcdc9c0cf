import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../database/transaction.js';
import type { Candidate } from '../../model/chapter.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { rankOf, type Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { Tasks, type Want, type WantedChapter } from '../tasks/tasks.js';

/** The tasks that a registered series wants.  */
@Injectable()
export class SeriesTasks {
  constructor(private readonly tasks: Tasks) {}

  /** Progress starts again from nothing, unless the series is in the middle of other chapters. */
  async want(
    tx: Transaction,
    series: Series,
    chapters: WantedChapter[],
    how: Pick<Want, 'insist' | 'replace'>,
  ): Promise<void> {
    const { id: seriesId, mangaId, seriesTitle } = series;
    const tasks = await this.tasks.want(tx, { ...how, seriesId, mangaId, seriesTitle }, chapters);
    const startsWork = series.status !== 'syncing' && tasks.some(({ status }) => status !== 'failed');
    if (startsWork) await seriesRepository.change(tx, series, { syncProgressCompleted: 0 });
  }

  /** Gives the numbers of the chapters that get fresh attempts. */
  async retry(tx: Transaction, series: Series): Promise<number[]> {
    const failed = await taskRepository.failedOf(tx, series);
    await this.tasks.retry(tx, failed);
    if (series.round === 'failed' && failed.length > 0) await seriesRepository.change(tx, series, { round: 'clean' });
    return failed.map(({ chapterNumber }) => chapterNumber);
  }

  /** Has chapters fetched in place of the library's copies. Gives the numbers that a source has. */
  async refetch(tx: Transaction, series: Series, numbers: readonly number[]): Promise<number[]> {
    const chapters: WantedChapter[] = [];
    for (const number of numbers) {
      const record = await chapterRepository.find(tx, { mangaId: series.mangaId, chapterNumber: number });
      const isNewer = ({ url }: Candidate): number => Number(url === record?.newer?.url);
      const candidates = (record?.candidates ?? []).toSorted((a, b) => isNewer(b) - isNewer(a));
      if (candidates.length > 0) chapters.push({ number, candidates, weight: 0, rank: rankOf(series.priority, true) });
    }
    await this.want(tx, series, chapters, { insist: true, replace: true });
    return chapters.map(({ number }) => number);
  }

  async drop(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    const released: Task[] = [];
    for (const task of tasks) released.push(await this.tasks.change(tx, task, { mangaRegistryId: null }));
    await this.tasks.drop(tx, released);
  }

  async reprioritise(tx: Transaction, series: Series, oldPriority: number): Promise<void> {
    const shift = rankOf(series.priority, false) - rankOf(oldPriority, false);
    for (const task of await taskRepository.unfinishedOf(tx, series)) {
      await this.tasks.change(tx, task, { rank: task.rank + shift });
    }
  }
}
