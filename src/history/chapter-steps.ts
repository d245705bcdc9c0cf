import { Injectable } from '@nestjs/common';
import { oneLine } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import type { Transaction } from '../database/transaction.js';
import type { ChapterIdentity } from '../model/chapter.js';
import type { ChapterStep, StepKind } from './history.entities.js';
import { historyRepository } from './history.repository.js';
import { orderedId } from './ordered-id.js';

/** One chapter may be an outage's probe for days. */
const MAX_POSTPONEMENTS = 100;

type Details = Partial<Pick<ChapterStep, 'startedAt' | 'wantedAt' | 'domain' | 'cause'>>;

/** Keeps the steps that a chapter's timeline is told from. */
@Injectable()
export class ChapterSteps {
  constructor(private readonly clock: Clock) {}

  async note(tx: Transaction, chapter: ChapterIdentity, kind: StepKind, details: Details = {}): Promise<void> {
    if (kind === 'postponed' && (await historyRepository.countSteps(tx, chapter)) >= MAX_POSTPONEMENTS) return;
    const { startedAt = null, wantedAt = null, domain = null, cause } = details;
    const [{ mangaId, chapterNumber }, at] = [chapter, this.clock.now()];
    const step = { mangaId, chapterNumber, id: orderedId(at), kind, at, startedAt, wantedAt, domain };
    await historyRepository.insertStep(tx, { ...step, cause: cause ? oneLine(cause, 1000) : null });
  }

  /** These chapters have got other numbers, and take their steps along. */
  async renumber(tx: Transaction, mangaId: string, moves: readonly { from: number; to: number }[]): Promise<void> {
    const moved: ChapterStep[] = [];
    for (const { from, to } of moves) {
      const steps = await historyRepository.stepsOf(tx, { mangaId, chapterNumber: from });
      moved.push(...steps.map((step) => ({ ...step, chapterNumber: to })));
    }
    for (const number of moves.flatMap(({ from, to }) => [from, to])) {
      await historyRepository.removeSteps(tx, mangaId, number);
    }
    for (const step of moved) await historyRepository.insertStep(tx, step);
  }
}
