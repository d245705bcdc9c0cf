import { Controller, Get, Res, StreamableFile } from '@nestjs/common';
import { ApiConflictResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Failure } from '../api/envelope.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { History } from '../history/history.js';
import { Backups } from './backups.js';

@ApiTags('Operations')
@Controller('backup')
export class BackupController {
  constructor(
    private readonly backups: Backups,
    private readonly database: Database,
    private readonly history: History,
  ) {}

  @Get()
  @NeedsRole('admin')
  @ApiOperation({ summary: 'A consistent copy of the database' })
  @ApiProduces('application/vnd.sqlite3')
  @ApiOkResponse({ description: 'A SQLite file.', schema: { type: 'string', format: 'binary' } })
  @ApiConflictResponse({ description: 'The data is in PostgreSQL.', type: Failure })
  async download(
    @Res({ passthrough: true }) reply: FastifyReply,
    @SentBy() author: KeyHolder,
  ): Promise<StreamableFile> {
    const { stream, length } = await this.backups.download();
    reply.raw.on('close', () => stream.destroy());
    const entry = { type: 'backup.downloaded', message: 'Downloaded a backup.' };
    // A backup is wanted most when the disk is full.
    await this.database
      .write((tx) => this.history.record(tx, author, entry), WriteScope.housekeeping)
      .catch(() => undefined);
    return new StreamableFile(stream, {
      type: 'application/vnd.sqlite3',
      disposition: 'attachment; filename="scraper.db"',
      length,
    });
  }
}
