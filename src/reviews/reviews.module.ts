import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { LibraryPages } from './library-pages.js';
import { PagesController } from './pages.controller.js';
import { ReviewViews } from './review-views.js';
import { ReviewsController } from './reviews.controller.js';
import { ShownPages } from './shown-pages.js';
import { SourcePages } from './source-pages.js';

@Module({
  imports: [SyncModule],
  controllers: [ReviewsController, PagesController],
  providers: [LibraryPages, ReviewViews, ShownPages, SourcePages],
})
export class ReviewsModule {}
