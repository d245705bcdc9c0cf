import { Injectable } from '@nestjs/common';
import type { Reader } from '../../database/reader.js';
import { type Sql, sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { rankOf, type Task } from '../tasks/task.entity.js';
import { Tasks, type Want, type WantedChapter } from '../tasks/tasks.js';
import { Series } from './series.entity.js';

/** The tasks that a registered series wants. The caller reconciles the askers once it has done. */
@Injectable()
export class SeriesTasks {
  constructor(private readonly tasks: Tasks) {}

  unfinished(reader: Reader, series: Series, where: Sql = sql`TRUE`): Promise<Task[]> {
    return this.tasks.unfinished(reader, series.mangaId, sql`manga_registry_id = ${series.id} AND ${where}`);
  }

  failed(reader: Reader, series: Series): Promise<Task[]> {
    return this.unfinished(reader, series, sql`status = 'failed'`);
  }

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
    if (startsWork) await tx.update(Series, series, { syncProgressCompleted: 0 });
  }

  async drop(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    for (const task of tasks) await this.tasks.change(tx, task, { mangaRegistryId: null });
    await this.tasks.drop(tx, tasks);
  }

  async reprioritise(tx: Transaction, series: Series, oldPriority: number): Promise<void> {
    const tasks = await this.unfinished(tx, series);
    for (const task of tasks) {
      await this.tasks.change(tx, task, {
        rank: task.rank + rankOf(series.priority, false) - rankOf(oldPriority, false),
      });
    }
    await this.tasks.refresh(tx, tasks);
  }
}
