import { ApiProperty } from '@nestjs/swagger';
import { Failure } from '../../api/envelope.js';
import { Page } from '../../api/paging.js';
import { ListOf, NumberOrNull, TextOrNull, TimeOrNull } from '../../api/properties.js';
import { Notice } from '../../model/notice.js';
import { REVIEW_REASONS, type ReviewReason } from '../../model/review.js';
import { PUBLICATION_STATUSES, type PublicationStatus } from '../../sources/publication-status.js';

const CHAPTER_STATUSES = [
  'present',
  'waiting',
  'failed',
  'missing',
  'ignored',
  'unavailable',
  'damaged',
  'held',
  'rejected',
  'delayed',
] as const;
const STATUS_HELP =
  '`missing` can be had and has no task. `unavailable` is locked, external or no longer listed. ' +
  '`damaged` has a file that is known not to be whole. `held` waits for a review, and `delayed` for `delay_minutes`.';

export type ChapterStatus = (typeof CHAPTER_STATUSES)[number];

export class ChapterMark {
  @ApiProperty() chapter_number!: number;
  @ApiProperty({ enum: CHAPTER_STATUSES, description: STATUS_HELP }) status!: ChapterStatus;
}

export class ChapterView extends ChapterMark {
  @TextOrNull() title!: string | null;
  @TextOrNull('Where it came from, or else where it is listed.') chapter_url!: string | null;
  @TimeOrNull("The source's date.") released_at!: string | null;
  @TimeOrNull('Null unless this service published it.') published_at!: string | null;
  @TextOrNull("The backend's chapter id, or the file's name.") library_id!: string | null;
  @TextOrNull() error!: string | null;
  @ListOf(String, 'Of the copy that we published, or else of the entry.') groups!: string[];
  @NumberOrNull('Null unless it has been fetched or counted.') page_count!: number | null;
  @NumberOrNull('Of its file in the folder library.') size_bytes!: number | null;
}

export class ChapterPage extends Page {
  @ListOf(ChapterView) chapters!: ChapterView[];
}

export class ChapterMap {
  @ListOf(ChapterMark) chapters!: ChapterMark[];
}

export class PreviewChapter {
  @NumberOrNull() chapter_number!: number | null;
  @TextOrNull() title!: string | null;
  @ApiProperty() chapter_url!: string;
  @ListOf(String) groups!: string[];
  @TimeOrNull() released_at!: string | null;
}

export class SelectorMatchView {
  @ApiProperty({ example: 'chapters.row' }) field!: string;
  @ApiProperty() selector!: string;
  @ApiProperty({ description: 'The page or reply that it was tried on.' }) url!: string;
  @ApiProperty({ description: 'For a field of a row: in how many of the first 200 rows.' }) count!: number;
  @TextOrNull('The first value.') sample!: string | null;
}

const PROFILE_HELP = 'The site profile that read the page, if one did.';
const SELECTORS_HELP = "What each of that profile's selectors matched, as far as the reading got.";

export class PreviewFailure extends Failure {
  @TextOrNull(PROFILE_HELP) profile!: string | null;
  @ListOf(SelectorMatchView, SELECTORS_HELP) selectors!: SelectorMatchView[];
}

export class PreviewQuestion {
  @ApiProperty({ enum: REVIEW_REASONS }) reason!: ReviewReason;
  @ApiProperty() message!: string;
  @ListOf(Number) chapter_numbers!: number[];
  @ListOf(String) chapter_urls!: string[];
}

export class PreviewMove {
  @ApiProperty() from!: number;
  @ApiProperty() to!: number;
}

export class Preview {
  @ApiProperty({ description: 'The source that answered.' }) source!: string;
  @TextOrNull(PROFILE_HELP) profile!: string | null;
  @ListOf(SelectorMatchView, SELECTORS_HELP) selectors!: SelectorMatchView[];
  @ApiProperty({ description: "The series' own address, also if a chapter's was given." }) manga_url!: string;
  @ApiProperty() series_title!: string;
  @TextOrNull() description!: string | null;
  @TextOrNull() cover_url!: string | null;
  @TextOrNull('The cover as a data: URL, if it could be had and is small enough.') cover!: string | null;
  @ApiProperty({ enum: PUBLICATION_STATUSES }) publication_status!: PublicationStatus;
  @ListOf(PreviewChapter, 'Every entry, oldest first.') chapters!: PreviewChapter[];
  @ListOf(Notice) notices!: Notice[];
  @NumberOrNull('Of one chapter, which shows that pages can be found.') page_count!: number | null;
  @TextOrNull('Why there is no page count.') page_error!: string | null;
  @ListOf(Number) in_library!: number[];
  @ListOf(Number) would_fetch!: number[];
  @ListOf(PreviewQuestion, 'The reviews that a scan would open.') reviews!: PreviewQuestion[];
  @ListOf(PreviewMove, 'The files that would get another number.') would_move!: PreviewMove[];
  @TextOrNull("The registry's id, if the series is registered already.") registered_id!: string | null;
  @TextOrNull('A series of the same title that is registered at another site.') namesake_id!: string | null;
}

export class FolderPage extends Page {
  @ListOf(String, 'Paths that the `folder` option takes.') folders!: string[];
  @ApiProperty({ description: "The number of archives in the library's root, which no series can have." })
  loose_files!: number;
}
