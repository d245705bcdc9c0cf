import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { Database } from '../database/database.js';
import { SyncService } from '../sync/index.js';
import { ReviewViews } from './review-views.js';
import { Approval, ReviewPage, ReviewQuery, ReviewView } from './review.dto.js';

@ApiTags('Reviews')
@Controller('reviews')
export class ReviewsController {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly views: ReviewViews,
  ) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, ReviewPage, 'List the open questions, the oldest first')
  async list(@Query() query: ReviewQuery): Promise<Success<ReviewPage>> {
    const [{ read }, isOpen] = [this.database, query.state !== 'rejected'];
    const reviews = await this.sync.reviews.list(read, query.manga_id, query.slice, isOpen);
    const total = await this.sync.reviews.count(read, query.manga_id, isOpen);
    return ok({ reviews: await Promise.all(reviews.map((review) => this.views.of(review))), ...query.describe(total) });
  }

  @Post(':id/approve')
  @NeedsRole('editor')
  @Answers(200, ReviewView, 'Answer yes, also to a review that was rejected; its chapters arrive')
  async approve(
    @Param('id') id: string,
    @Body() { chapter_number }: Approval,
    @SentBy() author: KeyHolder,
  ): Promise<Success<ReviewView>> {
    return ok(await this.views.of(await this.sync.decide(id, 'approved', author, chapter_number)));
  }

  @Post(':id/reject')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, ReviewView, 'Answer no; its chapters stay out while its cause lasts')
  async reject(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<ReviewView>> {
    return ok(await this.views.of(await this.sync.decide(id, 'rejected', author)));
  }
}
