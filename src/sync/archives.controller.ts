import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Controller, Get, NotFoundException, Param, Res, StreamableFile } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Open } from '../api/api-key.guard.js';
import { Failure } from '../api/envelope.js';
import { PublicAddress } from '../api/public-address.js';
import { streamZip } from '../common/files/zip.js';
import { HttpClient } from '../common/http/http-client.js';
import { CHAPTER_BYTES } from '../common/size-limits.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Spool } from '../sources/spool.js';
import type { Task } from './store/task.entity.js';
import { taskRepository } from './store/task.repository.js';
import { holderLinkOf } from './tasks/archive-keeper.js';

@ApiTags('Operations')
@Controller('archives')
export class ArchivesController {
  constructor(
    private readonly database: Database,
    private readonly spool: Spool,
    private readonly http: HttpClient,
    private readonly address: PublicAddress,
    private readonly settings: Settings,
  ) {}

  @Get(':token')
  @Open()
  @ApiOperation({ summary: "A chapter's pages, for the uploader, while the chapter is being published" })
  @ApiProduces('application/zip')
  @ApiOkResponse({ description: 'The ZIP.', schema: { type: 'string', format: 'binary' } })
  @ApiNotFoundResponse({ description: 'Its task has ended.', type: Failure })
  async download(
    @Param('token') token: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    const task = await taskRepository.withArchive(this.database.read, token);
    const zip = task && (await this.open(task));
    if (!zip) throw new NotFoundException('There is no such archive.');
    reply.raw.on('close', () => zip.destroy());
    return new StreamableFile(zip, { type: 'application/zip' });
  }

  private async open(task: Task): Promise<Readable | null> {
    const pages = await this.spool.pagesOf(task.archiveToken ?? '');
    if (pages.length === task.pageCount) return streamZip(pages);
    const link = holderLinkOf(task);
    return link && task.archiveHolder !== this.address.directUrl() ? this.passOn(link) : null;
  }

  /** Lets a whole fleet share one `API_URL`, whichever worker has the archive. */
  private passOn(link: string): Promise<Readable | null> {
    const service = { key: 'worker', name: 'the worker' };
    const request = { service, url: new URL(link), limit: CHAPTER_BYTES, timeoutMs: this.settings.uploadTimeoutMs };
    const zip = new PassThrough();
    return new Promise((resolve) => {
      const forward = ({ body }: { body: AsyncIterable<Buffer> }): Promise<void> => {
        resolve(zip);
        return pipeline(body, zip);
      };
      this.http.send(request, forward).catch(() => resolve(null));
    });
  }
}
