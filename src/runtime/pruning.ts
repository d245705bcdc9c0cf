import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { EntityClass } from '../database/reader.js';
import { allOf, sql, type Sql } from '../database/sql.js';
import type { Where } from '../database/where.js';
import { WriteScope } from '../database/write-scope.js';
import { BackgroundWork } from './background-work.js';

const ROWS_PER_STEP = 500;

/** Removes a few rows that are older than `oldMs`, or otherwise of no more use. Says whether it found any. */
type PruningStep = (oldMs: number) => Promise<boolean>;

/** Lets each module clear out its own old rows when the cleanup runs. Sign up from a constructor. */
@Injectable()
export class Pruning {
  private readonly steps: PruningStep[] = [];
  private readonly keepers: ((mangaId: Sql) => Sql)[] = [];

  constructor(
    private readonly database: Database,
    private readonly background: BackgroundWork,
  ) {}

  add(step: PruningStep): void {
    this.steps.push(step);
  }

  /** For rows that can simply be deleted. */
  addRows<Entity extends object>(
    entity: EntityClass<Entity>,
    where: (oldMs: number) => Where<NoInfer<Entity>>,
    scope = WriteScope.housekeeping,
  ): void {
    this.add(async (oldMs) => {
      if (!(await this.database.read.exists(entity, where(oldMs)))) return false;
      return (await this.database.write((tx) => tx.removeWhere(entity, where(oldMs), ROWS_PER_STEP), scope)) > 0;
    });
  }

  /** `knows` gives the condition that a module still has the series whose id is in this column. */
  addSeriesKeeper(knows: (mangaId: Sql) => Sql): void {
    this.keepers.push(knows);
  }

  /** True of what a job left for a series that was never registered. */
  isOfNoSeries(mangaId: Sql): Sql {
    return allOf(...this.keepers.map((knows) => sql`NOT ${knows(mangaId)}`));
  }

  /** What one module removes may leave another's rows without use, so all are asked until none finds more. */
  async run(oldMs: number): Promise<void> {
    for (let hasRemoved = true; hasRemoved;) {
      hasRemoved = false;
      for (const step of this.steps) {
        while (!this.background.isStopping && (await step(oldMs))) {
          hasRemoved = true;
          await setImmediate();
        }
      }
    }
  }
}
