import {
  BadRequestException,
  ConflictException,
  Controller,
  Injectable,
  NotFoundException,
  Post,
  Req,
  type Type,
} from '@nestjs/common';
import { ApiBody, ApiProperty, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Webhook } from 'standardwebhooks';
import { type Admission, AlsoAdmits, Open } from '../common/api/api-key.guard.js';
import { rawBodyOf } from '../common/api/bodies.js';
import { Answers, ok, type Success } from '../common/api/envelope.js';
import { Field, type FieldType, seriesUrl, textUpTo } from '../common/api/fields.js';
import { checkKnownFields } from '../common/api/validation.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { JobsService } from '../jobs/jobs.service.js';
import { getSeries } from '../sync/series/find-series.js';
import { SeriesIdentity } from '../sync/series/series-identity.js';
import { SeriesScans } from '../sync/series/series-scans.js';

const batchId: FieldType = {
  expected: "the service's id for the batch",
  schema: { oneOf: [{ type: 'string' }, { type: 'number' }] },
  accepts: (value) => typeof value === 'number' || textUpTo(500).accepts(value),
};

class BatchHint {
  @Field(batchId) jobId?: string | number;
  @Field(batchId) job_id?: string | number;
}

class SourceHint {
  @Field(seriesUrl) manga_url?: string;
  @Field(textUpTo(100)) manga_id?: string;
}

class Heard {
  @ApiProperty({ type: Boolean, enum: [true] }) received = true;
}

/** Admits a request that is signed with `WEBHOOK_SECRET`, over its raw body and within five minutes of now. */
@Injectable()
export class SignedWebhook implements Admission {
  constructor(private readonly settings: Settings) {}

  admits(request: FastifyRequest): boolean {
    if (!this.settings.webhookSecret) return false;
    try {
      new Webhook(this.settings.webhookSecret).verify(rawBodyOf(request), request.headers as Record<string, string>);
      return true;
    } catch {
      return false;
    }
  }
}

/** Hints to look now. Senders add fields as they please, so unknown ones are ignored, and none is believed. */
@ApiTags('Webhooks')
@Controller('webhooks')
@AlsoAdmits(SignedWebhook)
export class InboundController {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobsService,
    private readonly identity: SeriesIdentity,
    private readonly seriesScans: SeriesScans,
  ) {}

  @Post('ping')
  @Open()
  @Answers(200, Heard, 'Check that webhooks get through')
  ping(): Success<Heard> {
    return ok(new Heard());
  }

  @Post('scraper')
  @ApiBody({ type: BatchHint })
  @Answers(202, Heard, "Poll a scraper's batch now")
  async scraper(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    await this.jobs.pollNow('scrape_polling', batchIdIn(request));
    return ok(new Heard());
  }

  @Post('uploader')
  @ApiBody({ type: BatchHint })
  @Answers(202, Heard, "Poll an uploader's batch now")
  async uploader(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    await this.jobs.pollNow('upload_polling', batchIdIn(request));
    return ok(new Heard());
  }

  @Post('source')
  @ApiBody({ type: SourceHint })
  @Answers(202, Heard, 'Scan a series now, or once more after the scan in progress')
  async source(@Req() request: FastifyRequest): Promise<Success<Heard>> {
    const { manga_id: mangaId, manga_url: url } = hintIn(request, SourceHint);
    if (!mangaId && !url) throw new BadRequestException('manga_url or manga_id must be given.');
    await this.database.write(async (tx) => {
      const found = mangaId ? [await getSeries(tx, mangaId)] : await this.identity.atUrl(tx, url ?? '');
      if (found.length === 0) throw new NotFoundException('Manga not found');
      if (found.every(({ blocked }) => blocked)) throw new ConflictException('Manga is blocked.');
      for (const series of found) await this.seriesScans.request(tx, series, 'single');
    });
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
