import { Controller, Get, Injectable, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { isAmong } from '../api/admin-keys.js';
import { AlsoAdmits, offeredKeys, type OtherCredential } from '../api/api-key.guard.js';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { Settings } from '../config/settings.js';
import { NightlyQueue } from './nightly-queue.js';
import { NightlyRuns } from './nightly-runs.js';
import { AccessCount, NightlyStatus, QueuePage } from './nightly.dto.js';

@Injectable()
export class AccessKey implements OtherCredential {
  constructor(private readonly settings: Settings) {}

  mayAdmit(request: FastifyRequest): boolean {
    return this.admits(request);
  }

  admits(request: FastifyRequest): boolean {
    return offeredKeys(request).some((key) => isAmong(key, this.settings.accessApiKeys));
  }
}

@ApiTags('Nightly sync')
@Controller()
export class NightlyController {
  constructor(
    private readonly queue: NightlyQueue,
    private readonly runs: NightlyRuns,
  ) {}

  @Post('manga/:id/access')
  @NeedsRole('editor')
  @AlsoAdmits(AccessKey)
  @TakesNoBody()
  @Answers(202, AccessCount, 'Note that a reader opened a series; also takes ACCESS_API_KEY')
  async access(@Param('id') id: string): Promise<Success<AccessCount>> {
    return ok({ access_count: await this.queue.recordAccess(id) });
  }

  @Post('nightly-sync/run')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(202, NightlyStatus, 'Start a nightly run now')
  async run(@SentBy() author: KeyHolder): Promise<Success<NightlyStatus>> {
    await this.runs.openNow(author);
    return ok(await this.runs.status());
  }

  @Post('nightly-sync/stop')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(200, NightlyStatus, 'Stop the open run; what it has not reached goes first in the next')
  async stop(@SentBy() author: KeyHolder): Promise<Success<NightlyStatus>> {
    await this.runs.stop(author);
    return ok(await this.runs.status());
  }

  @Get('nightly-sync')
  @NeedsRole('viewer')
  @Answers(200, NightlyStatus, 'Show the last run, and when the next is')
  async status(): Promise<Success<NightlyStatus>> {
    return ok(await this.runs.status());
  }

  @Get('nightly-sync/queue')
  @NeedsRole('viewer')
  @Answers(200, QueuePage, 'List the queue in running order')
  async list(@Query() query: PageQuery): Promise<Success<QueuePage>> {
    return ok(await this.queue.list(query, (await this.runs.status()).last_run?.started_at));
  }
}
