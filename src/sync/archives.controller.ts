import { Controller, Get, NotFoundException, Param, StreamableFile } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import { Open } from '../common/api/api-key.guard.js';
import { Failure } from '../common/api/envelope.js';
import { streamZip } from '../common/files/zip.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { Spool } from '../sources/spool.js';
import { Task } from './tasks/task.entity.js';

@ApiTags('Operations')
@Controller('archives')
export class ArchivesController {
  constructor(
    private readonly database: Database,
    private readonly spool: Spool,
  ) {}

  @Get(':token')
  @Open()
  @ApiOperation({ summary: "A chapter's pages, for the uploader, while the chapter is being published" })
  @ApiProduces('application/zip')
  @ApiOkResponse({ description: 'The ZIP.', schema: { type: 'string', format: 'binary' } })
  @ApiNotFoundResponse({ description: 'Its task has ended.', type: Failure })
  async download(@Param('token') token: string): Promise<StreamableFile> {
    const task = await this.database.read.findOne(
      Task,
      sql`status IN ('scraped', 'uploading') AND archive_token = ${token}`,
    );
    const pages = task?.archiveToken ? await this.spool.pagesOf(task.archiveToken) : [];
    if (pages.length !== task?.pageCount) throw new NotFoundException('There is no such archive.');
    return new StreamableFile(streamZip(pages), { type: 'application/zip' });
  }
}
