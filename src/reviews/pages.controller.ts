import {
  BadRequestException,
  Controller,
  Get,
  Header,
  NotFoundException,
  Param,
  Query,
  StreamableFile,
} from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiProperty, ApiTags } from '@nestjs/swagger';
import { Answers, Failure, ok, type Success } from '../api/envelope.js';
import { Field, oneOf } from '../api/fields.js';
import { readChapterParameter } from '../api/parameters.js';
import { NeedsRole } from '../api/roles.js';
import { Database } from '../database/database.js';
import type { ImageExtension } from '../images/image-format.js';
import { examineImage, InvalidImageError } from '../images/inspect-image.js';
import { mediaTypeOf } from '../sources/covers.js';
import { SyncService } from '../sync/index.js';
import { LibraryPages } from './library-pages.js';
import type { PageSet } from './page-set.js';
import { SourcePages } from './source-pages.js';

export class PagesQuery {
  @Field(oneOf(['library', 'source']), {
    description: 'The library if it has the chapter, unless given. `source` is for a held chapter.',
  })
  from?: 'library' | 'source';
}

export class PageCount {
  @ApiProperty() page_count!: number;
}

@ApiTags('Reviews')
@Controller('manga/:id/chapters/:number/pages')
export class PagesController {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly libraryPages: LibraryPages,
    private readonly sourcePages: SourcePages,
  ) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, PageCount, "Count a chapter's pages, in the folder library or, for a held one, at its source")
  async count(
    @Param('id') id: string,
    @Param('number') number: string,
    @Query() query: PagesQuery,
  ): Promise<Success<PageCount>> {
    return ok({ page_count: (await this.pagesOf(id, number, query)).count });
  }

  @Get(':page')
  @NeedsRole('viewer')
  @Header('cache-control', 'private, no-cache')
  @ApiOperation({ summary: 'One of those pages, counted from 1' })
  @ApiProduces('image/*')
  @ApiOkResponse({ description: 'A raster image.', schema: { type: 'string', format: 'binary' } })
  @ApiNotFoundResponse({ description: 'There is no such page.', type: Failure })
  async page(
    @Param('id') id: string,
    @Param('number') number: string,
    @Param('page') page: string,
    @Query() query: PagesQuery,
  ): Promise<StreamableFile> {
    if (!/^[1-9]\d{0,4}$/.test(page)) throw new BadRequestException('page must be a whole number from 1.');
    const pages = await this.pagesOf(id, number, query);
    if (Number(page) > pages.count) throw new NotFoundException(`The chapter has ${pages.count} page(s).`);
    const bytes = await pages.read(Number(page) - 1).catch(() => Buffer.alloc(0));
    // By its content and never its name, so that no document is served as a page.
    const extension = await extensionOf(bytes);
    if (!extension) throw new NotFoundException(`Page ${page} is no image that can be shown.`);
    return new StreamableFile(bytes, { type: mediaTypeOf({ extension }) });
  }

  private async pagesOf(id: string, number: string, { from }: PagesQuery): Promise<PageSet> {
    // A job's series has reviews without being registered.
    const isOfJob = (await this.sync.reviews.count(this.database.read, id)) > 0;
    const chapter = {
      mangaId: isOfJob ? id : (await this.sync.series.get(this.database.read, id)).mangaId,
      chapterNumber: readChapterParameter(number),
    };
    const inLibrary = from === 'source' ? null : await this.libraryPages.of(chapter);
    const pages = inLibrary ?? (from === 'library' ? null : await this.sourcePages.of(chapter));
    if (!pages) throw new NotFoundException(`Chapter ${number} has no pages to show here.`);
    return pages;
  }
}

function extensionOf(bytes: Buffer): Promise<ImageExtension | null> {
  // A damaged image is shown as far as it goes.
  return examineImage(bytes).then(
    ({ extension }) => extension,
    (error: unknown) => (error instanceof InvalidImageError && error.extension) || null,
  );
}
