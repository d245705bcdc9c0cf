import { Controller, Get, Header, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiNotFoundResponse, ApiOkResponse, ApiOperation, ApiProduces, ApiProperty, ApiTags } from '@nestjs/swagger';
import { Answers, Failure, ok, type Success } from '../api/envelope.js';
import { Field, oneOf } from '../api/fields.js';
import { NeedsRole } from '../api/roles.js';
import { ShownPages } from './shown-pages.js';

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
  constructor(private readonly pages: ShownPages) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, PageCount, "Count a chapter's pages, in the folder library or, for a held one, at its source")
  async count(
    @Param('id') id: string,
    @Param('number') number: string,
    @Query() query: PagesQuery,
  ): Promise<Success<PageCount>> {
    return ok({ page_count: (await this.pages.of(id, number, query.from)).count });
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
    const { bytes, type } = await this.pages.image(id, number, page, query.from);
    return new StreamableFile(bytes, { type });
  }
}
