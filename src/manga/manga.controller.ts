import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { BulkEditor } from './bulk-editor.js';
import { DomainMoves } from './domain-moves.js';
import { BulkEdit, BulkEdited, TagList } from './dto/bulk-edit.js';
import { ChapterMap, ChapterPage } from './dto/chapter-views.js';
import { BulkOutcome, MovedCount, NewStatus, RetriedCounts, Retrying, ScanCounts } from './dto/outcomes.js';
import {
  BulkSeries,
  DomainMove,
  NewSeries,
  RetryAll,
  ScanAll,
  SeriesChanges,
  SeriesQuery,
} from './dto/series-input.js';
import { SeriesDetail, SeriesPage, SeriesView, toSeriesView } from './dto/series-views.js';
import { Registrar } from './registrar.js';
import { SeriesActions } from './series-actions.js';
import { SeriesEditor } from './series-editor.js';
import { SeriesQueries } from './series-queries.js';

@ApiTags('Series')
@Controller('manga')
export class MangaController {
  constructor(
    private readonly registrar: Registrar,
    private readonly queries: SeriesQueries,
    private readonly editor: SeriesEditor,
    private readonly bulkEditor: BulkEditor,
    private readonly actions: SeriesActions,
    private readonly moves: DomainMoves,
  ) {}

  @Post()
  @NeedsRole('editor')
  @Answers(201, SeriesView, 'Register a series; it is scanned at once')
  async register(@Body() input: NewSeries, @SentBy() author: KeyHolder): Promise<Success<SeriesView>> {
    return ok(toSeriesView(await this.registrar.register(input, author)));
  }

  @Post('bulk')
  @NeedsRole('editor')
  @Answers(201, BulkOutcome, 'Register many series; a known one is scanned again if it is stale')
  async registerMany(@Body() { manga }: BulkSeries, @SentBy() author: KeyHolder): Promise<Success<BulkOutcome>> {
    return ok(
      await this.registrar.registerMany(
        manga.map((input) => ({ input })),
        false,
        undefined,
        author,
      ),
    );
  }

  @Get()
  @NeedsRole('viewer')
  @Answers(200, SeriesPage, 'List series')
  async list(@Query() query: SeriesQuery): Promise<Success<SeriesPage>> {
    return ok(await this.queries.list(query));
  }

  @Patch()
  @NeedsRole('editor')
  @Answers(200, BulkEdited, 'Change all the series that a filter matches')
  async editMany(@Body() edit: BulkEdit, @SentBy() author: KeyHolder): Promise<Success<BulkEdited>> {
    return ok(await this.bulkEditor.edit(edit, author));
  }

  @Get('tags')
  @NeedsRole('viewer')
  @Answers(200, TagList, 'List the tags in use')
  async tags(): Promise<Success<TagList>> {
    return ok(await this.bulkEditor.tags());
  }

  @Post('retry-all')
  @NeedsRole('editor')
  @Answers(200, RetriedCounts, 'Retry every failed chapter and scan')
  async retryAll(@Body() { source_domain }: RetryAll, @SentBy() author: KeyHolder): Promise<Success<RetriedCounts>> {
    return ok(await this.actions.retryAll(source_domain, author));
  }

  @Post('scan-all')
  @NeedsRole('editor')
  @Answers(202, ScanCounts, 'Scan every series that has auto-sync on, now')
  async scanAll(@Body() { source_domain }: ScanAll, @SentBy() author: KeyHolder): Promise<Success<ScanCounts>> {
    return ok(await this.actions.scanAll(source_domain, author));
  }

  @Put('update-domain')
  @NeedsRole('admin')
  @Answers(200, MovedCount, 'Move every stored URL from one domain to another')
  async moveDomain(@Body() move: DomainMove, @SentBy() author: KeyHolder): Promise<Success<MovedCount>> {
    return ok(await this.moves.make(move, author));
  }

  @Get(':id')
  @NeedsRole('viewer')
  @Answers(200, SeriesDetail, 'Show a series, by its id or manga_id')
  async detail(@Param('id') id: string): Promise<Success<SeriesDetail>> {
    return ok(await this.queries.detail(id));
  }

  @Put(':id')
  @NeedsRole('editor')
  @Answers(200, SeriesDetail, 'Change a series')
  async update(
    @Param('id') id: string,
    @Body() changes: SeriesChanges,
    @SentBy() author: KeyHolder,
  ): Promise<Success<SeriesDetail>> {
    await this.editor.update(id, changes, author);
    return ok(await this.queries.detail(id));
  }

  @Delete(':id')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Removed, 'Remove a series and stop its work; the library is left alone')
  async remove(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Removed>> {
    return ok({ id: (await this.editor.remove(id, author)).id }, 'Manga removed');
  }

  @Post(':id/force-scan')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(202, NewStatus, 'Scan now, and give failed chapters fresh attempts')
  async forceScan(@Param('id') id: string): Promise<Success<NewStatus>> {
    await this.actions.forceScan(id);
    return ok({ status: 'scanning' }, 'Force scan started');
  }

  @Post(':id/retry')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Retrying, 'Retry the failed chapters')
  async retry(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Retrying>> {
    const outcome = await this.actions.retry(id, author);
    return ok(outcome, `Retrying ${outcome.retrying.length} failed task(s)`);
  }

  @Post(':id/notices/dismiss')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, SeriesDetail, "Accept today's notices, until new ones come")
  async dismissNotices(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<SeriesDetail>> {
    await this.actions.dismissNotices(id, author);
    return ok(await this.queries.detail(id));
  }

  @Get(':id/chapters')
  @NeedsRole('viewer')
  @Answers(200, ChapterPage, 'List the chapters, at the source and in the library')
  async chapters(@Param('id') id: string, @Query() query: PageQuery): Promise<Success<ChapterPage>> {
    return ok(await this.queries.chapterPage(id, query));
  }

  @Get(':id/chapter-map')
  @NeedsRole('viewer')
  @Answers(200, ChapterMap, "Every chapter's number and status, in one reply")
  async chapterMap(@Param('id') id: string): Promise<Success<ChapterMap>> {
    const chapters = await this.queries.chapters(id);
    return ok({ chapters: chapters.map(({ chapter_number, status }) => ({ chapter_number, status })) });
  }
}
