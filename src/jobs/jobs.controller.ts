import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { BatchJobPage, BatchJobQuery, BatchJobView, NewBatchJob, toBatchJobView } from './batch-job.dto.js';
import { JobsService } from './jobs.service.js';

@ApiTags('Batch jobs')
@Controller('jobs')
export class JobsController {
  constructor(private readonly jobs: JobsService) {}

  @Post()
  @NeedsRole('editor')
  @Answers(201, BatchJobView, 'Fetch and upload a range of chapters as one archive')
  async create(@Body() input: NewBatchJob, @SentBy() author: KeyHolder): Promise<Success<BatchJobView>> {
    return ok(toBatchJobView(await this.jobs.create(input, author)));
  }

  @Get()
  @NeedsRole('viewer')
  @Answers(200, BatchJobPage, 'List batch jobs, newest first')
  async list(@Query() query: BatchJobQuery): Promise<Success<BatchJobPage>> {
    return ok(await this.jobs.list(query));
  }

  @Get(':id')
  @NeedsRole('viewer')
  @Answers(200, BatchJobView, 'Show a batch job')
  async detail(@Param('id') id: string): Promise<Success<BatchJobView>> {
    const [view] = await this.jobs.viewsOf([await this.jobs.get(id)]);
    return ok(view as BatchJobView);
  }

  @Post(':id/retry')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, BatchJobView, 'Resume a batch job that failed; a ZIP that exists is kept')
  async retry(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<BatchJobView>> {
    return ok(toBatchJobView(await this.jobs.retry(id, author)));
  }

  @Delete(':id')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, Removed, 'Remove a batch job; an upload that has started runs to its end')
  async remove(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Removed>> {
    const { isUploadSent } = await this.jobs.remove(id, author);
    return ok(
      { id },
      isUploadSent ? 'Job removed. Its upload cannot be stopped, and still publishes the whole range.' : 'Job removed',
    );
  }
}
