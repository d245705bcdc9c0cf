import { BadRequestException, Controller, Post, Req, type Type } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { AlsoAdmits, Open } from '../api/api-key.guard.js';
import { Answers, ok, type Success } from '../api/envelope.js';
import { NeedsRole } from '../api/roles.js';
import { checkKnownFields } from '../api/validation.js';
import { JobsService } from '../jobs/jobs.service.js';
import { BatchHint, Heard, SourceHint } from './inbound.dto.js';
import { SignedWebhook } from './signed-webhook.js';
import { SourceHints } from './source-hints.js';

/** Hints to scan or poll now. Senders add fields as they please, so unknown ones are ignored, and none is believed. */
@ApiTags('Webhooks')
@Controller('webhooks')
@AlsoAdmits(SignedWebhook)
export class InboundController {
  constructor(
    private readonly jobs: JobsService,
    private readonly sourceHints: SourceHints,
  ) {}

  @Post('ping')
  @Open()
  @Answers(200, Heard, 'Check that webhooks get through')
  ping(): Success<Heard> {
    return ok(new Heard());
  }

  @Post('scraper')
  @NeedsRole('editor')
  @ApiBody({ type: BatchHint })
  @Answers(202, Heard, "Poll a scraper's batch now")
  async scraper(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    await this.jobs.pollNow('scrape_polling', batchIdIn(request));
    return ok(new Heard());
  }

  @Post('uploader')
  @NeedsRole('editor')
  @ApiBody({ type: BatchHint })
  @Answers(202, Heard, "Poll an uploader's batch now")
  async uploader(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    await this.jobs.pollNow('upload_polling', batchIdIn(request));
    return ok(new Heard());
  }

  @Post('source')
  @NeedsRole('editor')
  @ApiBody({ type: SourceHint })
  @Answers(202, Heard, 'Scan a series now, or once more after the scan in progress')
  async source(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    await this.sourceHints.scanNow(hintIn(request, SourceHint));
    return ok(new Heard());
  }
}

function batchIdIn(request: FastifyRequest): string {
  const { jobId, job_id = jobId } = hintIn(request, BatchHint);
  if (job_id === undefined) throw new BadRequestException('jobId or job_id must be given.');
  return String(job_id);
}

function hintIn<Hint extends object>({ body = {} }: FastifyRequest, dto: Type<Hint>): Hint {
  const { value, problem } = checkKnownFields(dto, body);
  if (!value) throw new BadRequestException(problem);
  return value;
}
