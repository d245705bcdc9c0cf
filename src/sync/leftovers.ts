import { Injectable, type OnModuleInit } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { joinSql, sql } from '../database/sql.js';
import { Library } from '../library/library.js';
import { Pruning } from '../runtime/pruning.js';
import { Askers } from './askers.js';
import { reviewRepository } from './store/review.repository.js';
import { seriesRepository } from './store/series.repository.js';
import { taskRepository } from './store/task.repository.js';

const LATEST_SERIES_TIDIED = 50;

/** Clears away what scans and tasks leave behind: old rows, and the files of a crash. */
@Injectable()
export class Leftovers implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly askers: Askers,
    private readonly library: Library,
    private readonly settings: Settings,
    pruning: Pruning,
  ) {
    seriesRepository.pruneWith(pruning);
    reviewRepository.pruneWith(pruning);
    taskRepository.pruneWith(pruning, (taskId) =>
      joinSql([sql`FALSE`, ...askers.all.flatMap((asker) => asker.showsTask?.(taskId) ?? [])], ' OR '),
    );
  }

  /** Outside a fleet nobody else writes, so whatever is half-written is dead. It lies where work was last done. */
  async onModuleInit(): Promise<void> {
    if (this.settings.databaseUrl) return;
    const { read } = this.database;
    const mangaIds = (await taskRepository.running(read)).map(({ mangaId }) => mangaId);
    for (const asker of this.askers.all) {
      mangaIds.push(...((await asker.latestSeries?.(read, LATEST_SERIES_TIDIED)) ?? []));
    }
    await this.library.tidy(distinct(mangaIds));
  }
}
