import { Readable } from 'node:stream';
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
import { FILE_TYPES } from '../api/bodies.js';
import { Answers, ok, type Success } from '../api/envelope.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { readSeriesFile, UnreadableFileError } from './csv/read-series-file.js';
import { ImportQuery } from './dto/import-query.js';
import { ImportOutcome } from './dto/outcomes.js';
import { Exporter } from './exporter.js';
import { Importer } from './importer.js';

@ApiTags('Series')
@Controller('manga')
export class TransferController {
  constructor(
    private readonly importer: Importer,
    private readonly exporter: Exporter,
  ) {}

  @Post('import')
  @NeedsRole('editor')
  @RouteConfig({ takesFile: true })
  @ApiConsumes(...FILE_TYPES)
  @ApiBody({
    description: 'A list of URLs, or a CSV with a header. Up to 100,000 rows and 20 MB.',
    schema: { type: 'string' },
  })
  @Answers(201, ImportOutcome, 'Register the series of a file, or apply an edited export')
  async import(
    @Req() { body = Buffer.alloc(0) }: FastifyRequest,
    @Query() query: ImportQuery,
    @SentBy() author: KeyHolder,
  ): Promise<Success<ImportOutcome>> {
    if (!Buffer.isBuffer(body)) throw new UnsupportedMediaTypeException();
    const file = await readSeriesFile(body).catch((error: unknown) => {
      throw error instanceof UnreadableFileError ? new BadRequestException(error.message) : error;
    });
    return ok(await this.importer.import(file, query, author));
  }

  @Get('export')
  @NeedsRole('viewer')
  @ApiOperation({ summary: 'Every series with its settings, as a CSV that import reads back' })
  @ApiProduces('text/csv')
  @ApiOkResponse({ description: 'The file.', schema: { type: 'string' } })
  export(): StreamableFile {
    const file = { type: 'text/csv; charset=utf-8', disposition: 'attachment; filename="series.csv"' };
    return new StreamableFile(Readable.from(this.exporter.csv(), { objectMode: false }), file);
  }
}
