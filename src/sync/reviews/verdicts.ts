import { BadRequestException, ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import type { Author } from '../../history/author.js';
import { History } from '../../history/history.js';
import type { Decision } from '../../model/review.js';
import { asChapterNumber } from '../plan/entries.js';
import { Scans } from '../scans/scans.js';
import { SeriesLifecycle } from '../series/series-lifecycle.js';
import { SERIES_ASKER, SeriesScans } from '../series/series-scans.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { Review } from '../store/review.entity.js';
import { reviewRepository } from '../store/review.repository.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { numbersOf } from './reviews.js';

/** Carries out the operator's answers. */
@Injectable()
export class Verdicts {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: SeriesLifecycle,
    private readonly seriesScans: SeriesScans,
    private readonly scans: Scans,
    private readonly history: History,
  ) {}

  /**
   * `chapterNumber` is for a wild number. A rejection can be turned into an approval later.
   * @throws HttpException
   */
  async decide(id: string, decision: Decision, author: Author, chapterNumber?: number): Promise<Review> {
    const { mangaId } = await this.get(this.database.read, id);
    return this.database.write(async (tx) => {
      const review = await this.get(tx, id);
      if (review.decision === decision) return review;
      if (review.decision === 'approved') {
        throw new ConflictException('The review has been approved, and its chapters may have been published.');
      }
      const series = await seriesRepository.find(tx, mangaId);
      if (chapterNumber !== undefined) await this.assertCanNumber(tx, review, series, chapterNumber);
      const decided = { ...review, decision };
      await reviewRepository.save(tx, decided);
      if (decision === 'approved' && review.reason === 'renumbered') {
        await chapterRepository.acceptNumbers(tx, mangaId, review.cause.split(' ')[0] ?? '', review.offset ?? 0);
      }
      if (series) await this.carryOut(tx, series, decided, chapterNumber);
      const { reason, message: question, entries } = review;
      const plainAnswer = decision === 'approved' ? 'yes' : 'no';
      const answer = chapterNumber === undefined ? plainAnswer : `that it is chapter ${chapterNumber}`;
      await this.history.record(tx, author, {
        type: `review.${decision}`,
        series: review,
        message: `Answered ${answer}: ${question}`,
        data: { review_id: id, reason, chapter_numbers: numbersOf({ entries }), chapter_number: chapterNumber },
      });
      return decided;
    }, WriteScope.series(mangaId));
  }

  private async carryOut(tx: Transaction, series: Series, review: Review, chapterNumber?: number): Promise<void> {
    if (review.decision === 'approved') {
      await this.lifecycle.change(tx, series, changesFor(series, review, chapterNumber));
    }
    // A scan that is running has weighed its findings without this answer.
    await this.scans.cancel(tx, SERIES_ASKER, series.id);
    await this.seriesScans.request(tx, await seriesRepository.get(tx, series.id), 'single');
  }

  private async assertCanNumber(
    reader: Reader,
    review: Review,
    series: Series | null,
    chapterNumber: number,
  ): Promise<void> {
    if (review.reason !== 'wild_number') {
      throw new BadRequestException('chapter_number is only for a review of a wild number.');
    }
    if (!series) throw new ConflictException('chapter_number needs a registered series, which can keep it.');
    const taken = await chapterRepository.find(reader, { mangaId: series.mangaId, chapterNumber });
    if (taken?.inLibrary) throw new ConflictException(`The library already has chapter ${chapterNumber}.`);
  }

  private async get(reader: Reader, id: string): Promise<Review> {
    const review = await reviewRepository.byId(reader, id);
    if (!review) throw new NotFoundException('Review not found. Its cause may have gone.');
    return review;
  }
}

function changesFor(series: Series, { reason, offset, entries }: Review, chapterNumber?: number): Partial<Series> {
  if (reason === 'numbers_restart') return { numbering: 'continuous' };
  if (offset !== null) return { numberOffset: offset };
  const [first] = entries;
  if (chapterNumber === undefined || !first) return {};
  // Those that followed the wild one keep their distance from it.
  const given = entries.map(
    ({ url, number }) => [url, asChapterNumber(number - first.number + chapterNumber) ?? number] as const,
  );
  return { chapterOverrides: { ...series.chapterOverrides, ...Object.fromEntries(given) } };
}
