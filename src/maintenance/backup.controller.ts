import { Controller, Get, Res, StreamableFile } from '@nestjs/common';
import { ApiConflictResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Failure } from '../api/envelope.js';
import { Backups } from './backups.js';

@ApiTags('Operations')
@Controller('backup')
export class BackupController {
  constructor(private readonly backups: Backups) {}

  @Get()
  @ApiOperation({ summary: 'A consistent copy of the database' })
  @ApiProduces('application/vnd.sqlite3')
  @ApiOkResponse({ description: 'A SQLite file.', schema: { type: 'string', format: 'binary' } })
  @ApiConflictResponse({ description: 'The data is in PostgreSQL.', type: Failure })
  async download(@Res({ passthrough: true }) reply: FastifyReply): Promise<StreamableFile> {
    const { stream, length } = await this.backups.download();
    reply.raw.on('close', () => stream.destroy());
    return new StreamableFile(stream, {
      type: 'application/vnd.sqlite3',
      disposition: 'attachment; filename="scraper.db"',
      length,
    });
  }
}
