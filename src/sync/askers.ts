import { Injectable } from '@nestjs/common';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import type { ScanOutcome, ScanSubject } from './scans/scan-subject.js';
import type { Scan } from './scans/scan.entity.js';
import type { Task } from './tasks/task.entity.js';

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
  /** Derives its status and progress anew from its scans and tasks. Runs after every change to them. */
  reconcile(tx: Transaction, mangaId: string): Promise<void>;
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
