import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import {
  BadRequestException,
  Controller,
  Get,
  Post,
  Query,
  Req,
  StreamableFile,
  UnsupportedMediaTypeException,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiConsumes, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { FILE_TYPES } from '../common/api/bodies.js';
import { Answers, ok, type Success } from '../common/api/envelope.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { Series } from '../sync/series/series.entity.js';
import { readSeriesFile, UnreadableFileError } from './csv/read-series-file.js';
import { CSV_HEADER, toCsvLine } from './csv/write-series-file.js';
import { BulkOutcome } from './dto/outcomes.js';
import { ImportQuery } from './dto/series-input.js';
import { toSeriesView } from './dto/series-views.js';
import { Registrar } from './registrar.js';

const EXPORT_STEP = 500;

@ApiTags('Series')
@Controller('manga')
export class TransferController {
  constructor(
    private readonly database: Database,
    private readonly registrar: Registrar,
  ) {}

  @Post('import')
  @RouteConfig({ takesFile: true })
  @ApiConsumes(...FILE_TYPES)
  @ApiBody({
    description: 'A list of URLs, or a CSV with a header. Up to 100,000 rows and 20 MB.',
    schema: { type: 'string' },
  })
  @Answers(201, BulkOutcome, 'Register the series of a file')
  async import(
    @Req() { body = Buffer.alloc(0) }: FastifyRequest,
    @Query() query: ImportQuery,
  ): Promise<Success<BulkOutcome>> {
    if (!Buffer.isBuffer(body)) throw new UnsupportedMediaTypeException();
    const rows = await readSeriesFile(body).catch((error: unknown) => {
      throw error instanceof UnreadableFileError ? new BadRequestException(error.message) : error;
    });
    return ok(await this.registrar.registerMany(rows, query.dry_run === 'true'));
  }

  @Get('export')
  @ApiOperation({ summary: 'Every series with its settings, as a CSV that import reads back' })
  @ApiProduces('text/csv')
  @ApiOkResponse({ description: 'The file.', schema: { type: 'string' } })
  export(): StreamableFile {
    const file = { type: 'text/csv; charset=utf-8', disposition: 'attachment; filename="series.csv"' };
    return new StreamableFile(Readable.from(this.lines(), { objectMode: false }), file);
  }

  private async *lines(): AsyncIterable<string> {
    yield CSV_HEADER;
    let after = sql`TRUE`;
    for (;;) {
      await setImmediate();
      const step = await this.database.read.find(Series, sql`${after} ORDER BY created_at, id LIMIT ${EXPORT_STEP}`);
      const last = step.at(-1);
      if (!last) return;
      // A stand-in title is left out, so that the source still gives the real one after an import.
      yield step
        .map((series) => toCsvLine({ ...toSeriesView(series), ...(series.needsTitle && { series_title: null }) }))
        .join('');
      after = sql`(created_at, id) > (${last.createdAt}, ${last.id})`;
    }
  }
}
