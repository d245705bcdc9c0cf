import { Injectable } from '@nestjs/common';
import { MAX_CHAPTER_NUMBER } from '../chapter-numbers/ranges.js';
import { Database } from '../database/database.js';
import { numbersOf, type Review, SyncService } from '../sync/index.js';
import type { ReviewView } from './review.dto.js';

const CHAPTERS_SHOWN = 5;

/** Puts what a review's source offers beside what the library has. */
@Injectable()
export class ReviewViews {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async of(review: Review): Promise<ReviewView> {
    const { id, mangaId, seriesTitle, reason, message, entries, createdAt } = review;
    const offered = entries.slice(0, CHAPTERS_SHOWN);
    const upTo = { mangaId, chapterNumber: offered.at(-1)?.number ?? MAX_CHAPTER_NUMBER };
    const records = await this.sync.chapters.inLibraryUpTo(this.database.read, upTo, CHAPTERS_SHOWN);
    return {
      id,
      manga_id: mangaId,
      series_title: seriesTitle,
      reason,
      message,
      chapter_numbers: numbersOf(review),
      at_source: offered.map(({ number, title, url }) => ({ chapter_number: number, title, chapter_url: url })),
      in_library: records.toReversed().map(({ number, title, publishedUrl, listedUrl }) => ({
        chapter_number: number,
        title,
        chapter_url: publishedUrl ?? listedUrl,
      })),
      registered_id: (await this.sync.series.find(this.database.read, mangaId))?.id ?? null,
      created_at: createdAt,
    };
  }
}
