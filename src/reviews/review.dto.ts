import { ApiProperty } from '@nestjs/swagger';
import { chapterNumber, Field, oneOf, uuid } from '../api/fields.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, TextOrNull, Time } from '../api/properties.js';
import { REVIEW_REASONS, type ReviewReason } from '../model/review.js';

export class ReviewQuery extends PageQuery {
  @Field(uuid)
  manga_id?: string;

  @Field(oneOf(['open', 'rejected']), { description: '`open` unless given.' })
  state?: 'open' | 'rejected';
}

export class Approval {
  @Field(chapterNumber, { description: 'For `wild_number`: the number to publish it under.' })
  chapter_number?: number;
}

export class ComparedChapter {
  @ApiProperty() chapter_number!: number;
  @TextOrNull() title!: string | null;
  @TextOrNull() chapter_url!: string | null;
}

export class ReviewView {
  @ApiProperty() id!: string;
  @ApiProperty() manga_id!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty({ enum: REVIEW_REASONS }) reason!: ReviewReason;
  @ApiProperty() message!: string;
  @ListOf(Number, 'The chapters that it holds, as the source numbers them.') chapter_numbers!: number[];
  @ListOf(ComparedChapter, 'The first few of them.') at_source!: ComparedChapter[];
  @ListOf(ComparedChapter, "The library's chapters that are nearest to those.") in_library!: ComparedChapter[];
  @TextOrNull('Null for a series that only a job has asked for.') registered_id!: string | null;
  @Time() created_at!: string;
}

export class ReviewPage extends Page {
  @ListOf(ReviewView) reviews!: ReviewView[];
}
