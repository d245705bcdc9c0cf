import { Module } from '@nestjs/common';
import { HtmlSourceModule } from '../html/html-source.module.js';
import { FeedReader } from './feed-reader.js';

@Module({ imports: [HtmlSourceModule], providers: [FeedReader], exports: [FeedReader] })
export class FeedsModule {}
