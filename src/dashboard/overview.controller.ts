import { Controller, Get, Post, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Answers, ok, type Success } from '../api/envelope.js';
import { NamedKeys } from '../api/keys/named-keys.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { EventStreams } from './event-stream.js';
import { Overview, Probing } from './overview.dto.js';
import { OverviewService } from './overview.service.js';
import { Probes } from './probes.js';

@ApiTags('Operations')
@Controller()
export class OverviewController {
  constructor(
    private readonly overview: OverviewService,
    private readonly streams: EventStreams,
    private readonly probes: Probes,
    private readonly keys: NamedKeys,
  ) {}

  @Get('overview')
  @NeedsRole('viewer')
  @Answers(200, Overview, 'Counts, work in progress, chapters per day, and the state of each service')
  async get(): Promise<Success<Overview>> {
    return ok(await this.overview.get());
  }

  @Post('services/probe')
  @NeedsRole('editor')
  @TakesNoBody()
  @Answers(202, Probing, 'Try each service and domain that is down again now, with work that waits for it')
  async probe(): Promise<Success<Probing>> {
    return ok({ probing: await this.probes.bringForward() });
  }

  @Get('events')
  @NeedsRole('viewer')
  @ApiOperation({ summary: 'Server-sent events: the webhook types, `progress` and `job.progress`' })
  @ApiProduces('text/event-stream')
  @ApiOkResponse({
    description: 'Each event is `{type, timestamp, data}`. A comment comes every 15 s.',
    schema: { type: 'string' },
  })
  events(@Res() reply: FastifyReply, @SentBy() holder: KeyHolder): void {
    const stream = this.streams.open();
    reply.raw.on('close', () => stream.destroy());
    stream.on(
      'close',
      this.keys.whenRevoked(holder, () => stream.end()),
    );
    // The last header keeps nginx from buffering events.
    void reply
      .headers({
        'content-type': 'text/event-stream',
        'cache-control': 'no-store, no-transform',
        'x-accel-buffering': 'no',
      })
      .send(stream);
  }
}
