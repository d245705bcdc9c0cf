import { createReadStream } from 'node:fs';
import { Controller, Get, Header, Query, Res, StreamableFile } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { untilCallerLeaves } from '../../api/caller.js';
import { Answers, Failure, ok, type Success } from '../../api/envelope.js';
import { NeedsRole } from '../../api/roles.js';
import { mediaTypeOf } from '../../sources/covers.js';
import { ResultViews } from './result-views.js';
import { CoverQuery, SearchQuery, SearchResults } from './search.dto.js';
import { SeriesSearch } from './series-search.js';

@ApiTags('Sources and library')
@Controller('sources')
export class SearchController {
  constructor(
    private readonly seriesSearch: SeriesSearch,
    private readonly views: ResultViews,
  ) {}

  @Get('search')
  @NeedsRole('viewer')
  @Answers(200, SearchResults, 'Search MangaDex and the known sites for a title')
  async search(
    @Query() query: SearchQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Success<SearchResults>> {
    return ok(await this.seriesSearch.search(query, untilCallerLeaves(reply)));
  }

  @Get('cover')
  @NeedsRole('viewer')
  @Header('cache-control', 'private, max-age=3600')
  @ApiOperation({ summary: 'The cover of a series that a search or a match has just shown' })
  @ApiProduces('image/*')
  @ApiOkResponse({ description: 'A raster image.', schema: { type: 'string', format: 'binary' } })
  @ApiNotFoundResponse({ description: 'It cannot be had.', type: Failure })
  async cover(@Query() { url }: CoverQuery, @Res({ passthrough: true }) reply: FastifyReply): Promise<StreamableFile> {
    const cover = await this.views.cover(url, untilCallerLeaves(reply));
    return new StreamableFile(createReadStream(cover.path), { type: mediaTypeOf(cover) });
  }
}
