import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { ascending, distinct } from '../../common/lists.js';
import { Clock } from '../../common/time/clock.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import type { HeldEntry } from '../../model/review.js';
import { type Doubt, OF_A_SOURCE } from '../plan/doubts/doubt.js';
import type { Review } from '../store/review.entity.js';
import { reviewRepository } from '../store/review.repository.js';

type Question = Omit<Doubt, 'entries'> & { entries: readonly HeldEntry[] };
type OfSeries = Pick<Review, 'mangaId' | 'seriesTitle'>;

/** Keeps a series' open reviews in line with its doubts. */
@Injectable()
export class Reviews {
  constructor(
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  /** Of the reviews that are not asked again, those that `closesOthers` names have lost their cause, and are closed. */
  async ask(
    tx: Transaction,
    series: OfSeries,
    questions: readonly Question[],
    closesOthers: (review: Review) => boolean = () => false,
  ): Promise<void> {
    const open = await reviewRepository.list(tx, series.mangaId);
    const isOf = (review: Review, { reason, cause }: Question): boolean =>
      review.reason === reason && review.cause === cause;
    for (const review of open) {
      if (closesOthers(review) && !questions.some((question) => isOf(review, question))) {
        await reviewRepository.remove(tx, review);
      }
    }
    for (const question of questions) {
      await this.save(
        tx,
        series,
        question,
        open.find((review) => isOf(review, question)),
      );
    }
  }

  private async save(
    tx: Transaction,
    { mangaId, seriesTitle }: OfSeries,
    { reason, cause, message, offset, ...question }: Question,
    before?: Review,
  ): Promise<void> {
    const entries = question.entries.map(({ url, seriesUrl, title, number }) => ({ url, seriesUrl, title, number }));
    const { id = randomUUID(), createdAt = this.clock.nowIso() } = before ?? {};
    const review = {
      id,
      mangaId,
      seriesTitle,
      reason,
      cause,
      message,
      entries,
      offset: offset ?? null,
      decision: null,
      createdAt,
    };
    if (isDeepStrictEqual(review, before)) return;
    await reviewRepository.save(tx, review);

    const asked = new Set(before?.entries.map(({ url }) => url));
    const hasNews = !before || (!OF_A_SOURCE.includes(reason) && entries.some(({ url }) => !asked.has(url)));
    const facts = {
      review_id: id,
      manga_id: mangaId,
      series_title: seriesTitle,
      reason,
      message,
      chapter_numbers: numbersOf(review),
    };
    if (hasNews) await this.events.emit(tx, 'review.opened', facts);
  }
}

export function numbersOf({ entries }: Pick<Review, 'entries'>): number[] {
  return ascending(distinct(entries.map(({ number }) => number)));
}
