import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { readChapterParameter } from '../api/parameters.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { ActivityQueries } from './activity-queries.js';
import {
  ActivityPage,
  ActivityQuery,
  CountQuery,
  EntryCount,
  EntryDetail,
  TimelineView,
  Undone,
} from './activity.dto.js';
import { Timelines } from './timelines.js';
import { Undoer } from './undoer.js';

@ApiTags('Activity')
@Controller()
export class ActivityController {
  constructor(
    private readonly queries: ActivityQueries,
    private readonly undoer: Undoer,
    private readonly timelines: Timelines,
  ) {}

  @Get('activity')
  @NeedsRole('viewer')
  @Answers(200, ActivityPage, 'List what has happened, and who changed what')
  async list(@Query() query: ActivityQuery): Promise<Success<ActivityPage>> {
    return ok(await this.queries.list(query));
  }

  @Get('activity/count')
  @NeedsRole('viewer')
  @Answers(200, EntryCount, 'Count the entries of one type in a span of time, however many they are')
  async count(@Query() query: CountQuery): Promise<Success<EntryCount>> {
    return ok({ count: await this.queries.count(query) });
  }

  @Get('activity/:id')
  @NeedsRole('viewer')
  @Answers(200, EntryDetail, 'Show an entry, with its parts if it is a bulk change')
  async detail(@Param('id') id: string): Promise<Success<EntryDetail>> {
    return ok(await this.queries.detail(id));
  }

  @Post('activity/:id/undo')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Undone, "Take back a delete or a change; a domain's needs the role admin")
  async undo(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Undone>> {
    return ok(await this.undoer.undo(await this.queries.get(id), author));
  }

  @Get('manga/:id/chapters/:number/timeline')
  @NeedsRole('viewer')
  @Answers(200, TimelineView, "Tell a chapter's way from its release to the library")
  async timeline(@Param('id') id: string, @Param('number') number: string): Promise<Success<TimelineView>> {
    return ok(await this.timelines.of(id, readChapterParameter(number)));
  }
}
