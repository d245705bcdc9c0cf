import { createReadStream } from 'node:fs';
import { Body, Controller, Get, Header, Param, Post, Query, Res, StreamableFile } from '@nestjs/common';
import {
  ApiConflictResponse,
  ApiNotFoundResponse,
  ApiOkResponse,
  ApiOperation,
  ApiProduces,
  ApiTags,
  ApiUnprocessableEntityResponse,
} from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { untilCallerLeaves } from '../api/caller.js';
import { Answers, Failure, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { readChapterParameter } from '../api/parameters.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { mediaTypeOf } from '../sources/covers.js';
import { FolderPage, Preview, PreviewFailure } from './dto/chapter-views.js';
import { FolderMove, PathChange, RenameOutcome, Renaming } from './dto/file-changes.js';
import { NewStatus, VerifyOutcome } from './dto/outcomes.js';
import { NewSeries, Verification } from './dto/series-input.js';
import { FileChanges } from './file-changes.js';
import { LibraryFiles } from './library-files.js';
import { Previewer } from './previewer.js';
import { Repairs } from './repairs.js';
import { SeriesCovers } from './series-covers.js';

@ApiTags('Sources and library')
@Controller()
export class LibraryController {
  constructor(
    private readonly previewer: Previewer,
    private readonly repairs: Repairs,
    private readonly files: LibraryFiles,
    private readonly changes: FileChanges,
    private readonly covers: SeriesCovers,
  ) {}

  @Post('sources/preview')
  @NeedsRole('editor')
  @Answers(200, Preview, 'Show what registering a series would do, and store nothing')
  @ApiUnprocessableEntityResponse({ description: 'The series could not be read.', type: PreviewFailure })
  async preview(@Body() input: NewSeries): Promise<Success<Preview>> {
    return ok(await this.previewer.preview(input));
  }

  @Get('library/unclaimed')
  @NeedsRole('viewer')
  @Answers(200, FolderPage, 'List the folders that no series has')
  async unclaimed(@Query() query: PageQuery): Promise<Success<FolderPage>> {
    return ok(await this.files.unclaimed(query));
  }

  @Post('library/rename')
  @NeedsRole('editor')
  @Answers(200, RenameOutcome, 'Rename every file that was written here to FILE_NAME_TEMPLATE')
  async renameAll(
    @Body() { dry_run = false }: Renaming,
    @Res({ passthrough: true }) reply: FastifyReply,
    @SentBy() author: KeyHolder,
  ): Promise<Success<RenameOutcome>> {
    return ok(await this.changes.renameAll(dry_run, untilCallerLeaves(reply), author));
  }

  @Post('manga/:id/rename')
  @NeedsRole('editor')
  @Answers(200, RenameOutcome, "Rename a series' files that were written here to FILE_NAME_TEMPLATE")
  async rename(
    @Param('id') id: string,
    @Body() { dry_run = false }: Renaming,
    @SentBy() author: KeyHolder,
  ): Promise<Success<RenameOutcome>> {
    return ok(await this.changes.renameSeries(id, dry_run, author));
  }

  @Post('manga/:id/move')
  @NeedsRole('editor')
  @Answers(200, PathChange, "Move a series' folder with its files")
  @ApiConflictResponse({ description: 'It cannot be moved there, and has stayed.', type: Failure })
  async move(
    @Param('id') id: string,
    @Body() { folder }: FolderMove,
    @SentBy() author: KeyHolder,
  ): Promise<Success<PathChange>> {
    return ok(await this.changes.move(id, folder, author));
  }

  @Post('manga/:id/verify')
  @NeedsRole('editor')
  @Answers(200, VerifyOutcome, "Read every page of a series' archives")
  async verify(
    @Param('id') id: string,
    @Body() { repair = false }: Verification,
    @Res({ passthrough: true }) reply: FastifyReply,
    @SentBy() author: KeyHolder,
  ): Promise<Success<VerifyOutcome>> {
    return ok(await this.repairs.verify(id, repair, untilCallerLeaves(reply), author));
  }

  @Post('manga/:id/chapters/:number/refetch')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(202, NewStatus, 'Fetch one chapter again; the old file goes once the new one is whole')
  async refetch(
    @Param('id') id: string,
    @Param('number') number: string,
    @SentBy() author: KeyHolder,
  ): Promise<Success<NewStatus>> {
    await this.repairs.refetch(id, readChapterParameter(number), author);
    return ok({ status: 'syncing' });
  }

  @Get('manga/:id/cover')
  @NeedsRole('viewer')
  @Header('cache-control', 'private, max-age=3600')
  @ApiOperation({ summary: 'The cover that the latest scan found' })
  @ApiProduces('image/*')
  @ApiOkResponse({ description: 'A raster image.', schema: { type: 'string', format: 'binary' } })
  @ApiNotFoundResponse({ description: 'It has none, or it cannot be had.', type: Failure })
  async cover(@Param('id') id: string): Promise<StreamableFile> {
    const cover = await this.covers.get(id);
    return new StreamableFile(createReadStream(cover.path), { type: mediaTypeOf(cover) });
  }
}
