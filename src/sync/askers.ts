import { Injectable } from '@nestjs/common';
import type { Reader } from '../database/reader.js';
import type { Sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import type { ScanOutcome, ScanSubject } from './scans/scan-subject.js';
import type { Scan } from './store/scan.entity.js';
import type { Task } from './store/task.entity.js';

/** Something that wants scans and chapters: a series, or a job. Each method that writes runs in the transition's transaction. */
export interface Asker {
  readonly kind: string;
  /** What to scan, or null if the asker has gone. */
  subjectOf(reader: Reader, scan: Scan): Promise<ScanSubject | null>;
  scanStarted?(tx: Transaction, scan: Scan): Promise<void>;
  scanSucceeded(tx: Transaction, scan: Scan, outcome: ScanOutcome): Promise<void>;
  scanFailed(tx: Transaction, scan: Scan, error: string): Promise<void>;
  /** Which of these tasks it still wants. */
  wanted(tx: Transaction, tasks: readonly Task[]): Promise<string[]>;
  /** Told of every task that ends, whoever wanted it. */
  taskEnded?(tx: Transaction, task: Task, isNewInLibrary: boolean): Promise<void>;
  /** Derives its status and progress anew from its scans and tasks. Runs before the commit of any change to them. */
  reconcile(tx: Transaction, mangaId: string): Promise<void>;
  /** The condition that it still shows the finished task whose id is in this column. */
  showsTask?(taskId: Sql): Sql;
  /** The `manga_id`s that it worked on last, where a crash may have left files. */
  latestSeries?(reader: Reader, limit: number): Promise<string[]>;
}

@Injectable()
export class Askers {
  readonly all: Asker[] = [];

  /** Call it from the asker's constructor. */
  add(asker: Asker): void {
    this.all.push(asker);
  }

  of({ askerKind }: Scan): Asker | undefined {
    return this.all.find(({ kind }) => kind === askerKind);
  }

  async reconcile(tx: Transaction, mangaId: string): Promise<void> {
    for (const asker of this.all) await asker.reconcile(tx, mangaId);
  }
}
