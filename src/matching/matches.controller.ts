import { BadRequestException, Body, Controller, Delete, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { untilCallerLeaves } from '../api/caller.js';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { check, TakesNoBody } from '../api/validation.js';
import { COLLECTION_BYTES } from './files/read-collection.js';
import { MatchApplier } from './match-applier.js';
import { MatchInputs } from './match-inputs.js';
import { Application, Applied, MatchDetail, MatchPage, MatchView, NewMatch, RowsQuery } from './match.dto.js';
import { MatchesService } from './matches.service.js';

@ApiTags('Matches')
@Controller('matches')
export class MatchesController {
  constructor(
    private readonly inputs: MatchInputs,
    private readonly matches: MatchesService,
    private readonly applier: MatchApplier,
  ) {}

  @Post()
  @NeedsRole('editor')
  @RouteConfig({ takesFile: true, fileLimit: COLLECTION_BYTES })
  @ApiConsumes('application/json', 'application/octet-stream')
  @ApiBody({
    type: NewMatch,
    description: 'One of these fields, or a file: a Mihon backup, a MyAnimeList export, or a list or table of titles.',
  })
  @Answers(202, MatchView, 'Look for many series at the sources, in the background')
  async start(
    @Req() { body = {} }: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Success<MatchView>> {
    if (Buffer.isBuffer(body)) return ok(await this.matches.start(await this.inputs.ofFile(body)));
    const { value, problem } = check(NewMatch, body);
    if (!value) throw new BadRequestException(problem);
    return ok(await this.matches.start(await this.inputs.ofRequest(value, untilCallerLeaves(reply))));
  }

  @Get()
  @NeedsRole('viewer')
  @Answers(200, MatchPage, 'List matches')
  async list(@Query() query: PageQuery): Promise<Success<MatchPage>> {
    return ok(await this.matches.list(query));
  }

  @Get(':id')
  @NeedsRole('viewer')
  @Answers(200, MatchDetail, "Show a match's progress, and a page of its rows")
  async detail(@Param('id') id: string, @Query() query: RowsQuery): Promise<Success<MatchDetail>> {
    return ok(await this.matches.detail(id, query));
  }

  @Post(':id/apply')
  @NeedsRole('editor')
  @Answers(200, Applied, 'Take the sure rows and the choices; it is safe to repeat')
  async apply(
    @Param('id') id: string,
    @Body() { choices = [] }: Application,
    @SentBy() author: KeyHolder,
  ): Promise<Success<Applied>> {
    return ok(await this.applier.apply(id, choices, author));
  }

  @Post(':id/cancel')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, MatchView, 'Stop looking, and keep what has been found')
  async cancel(@Param('id') id: string): Promise<Success<MatchView>> {
    return ok(await this.matches.cancel(id));
  }

  @Post(':id/resume')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(
    200,
    MatchView,
    'Go on after a cancel, and look again for the rows that a site gave no answer for or, once done, that no site had',
  )
  async resume(@Param('id') id: string): Promise<Success<MatchView>> {
    return ok(await this.matches.resume(id));
  }

  @Delete(':id')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Removed, 'Stop a match and forget it; the series that it added stay')
  async remove(@Param('id') id: string): Promise<Success<Removed>> {
    await this.matches.remove(id);
    return ok({ id });
  }
}
