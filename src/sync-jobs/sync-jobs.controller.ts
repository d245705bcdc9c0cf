import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { NewSyncJob, SyncJobDetail, SyncJobPage, SyncJobQuery, SyncJobView, toSyncJobView } from './sync-job.dto.js';
import { SyncJobsService } from './sync-jobs.service.js';

@ApiTags('Sync jobs')
@Controller('sync-jobs')
export class SyncJobsController {
  constructor(private readonly jobs: SyncJobsService) {}

  @Post()
  @NeedsRole('editor')
  @Answers(201, SyncJobView, 'Fetch a range of chapters, once')
  async create(@Body() input: NewSyncJob, @SentBy() author: KeyHolder): Promise<Success<SyncJobView>> {
    return ok(toSyncJobView(await this.jobs.create(input, author)));
  }

  @Get()
  @NeedsRole('viewer')
  @Answers(200, SyncJobPage, 'List sync jobs, newest first')
  async list(@Query() query: SyncJobQuery): Promise<Success<SyncJobPage>> {
    return ok(await this.jobs.list(query));
  }

  @Get(':id')
  @NeedsRole('viewer')
  @Answers(200, SyncJobDetail, 'Show a sync job and its chapters')
  async detail(@Param('id') id: string): Promise<Success<SyncJobDetail>> {
    return ok(await this.jobs.detail(id));
  }

  @Post(':id/retry')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, SyncJobView, 'Resume a sync job that failed')
  async retry(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<SyncJobView>> {
    return ok(toSyncJobView(await this.jobs.retry(id, author)));
  }

  @Delete(':id')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Removed, 'Remove a sync job, and stop the chapters that nobody else wants')
  async remove(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Removed>> {
    await this.jobs.remove(id, author);
    return ok({ id }, 'Job removed');
  }
}
