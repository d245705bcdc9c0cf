import { ApiProperty } from '@nestjs/swagger';
import type { Sql } from '../database/sql.js';
import { type Slice, toLimit } from '../database/where.js';
import { Field, inQuery, integerFrom } from './fields.js';

export class PageQuery {
  @Field(inQuery(integerFrom(1, 10_000_000)), { default: 1 })
  page = 1;

  @Field(inQuery(integerFrom(1, 100)), { default: 20 })
  page_size = 20;

  get slice(): Slice {
    return { limit: this.page_size, offset: (this.page - 1) * this.page_size };
  }

  /** Ends a query that is written in SQL. */
  get limit(): Sql {
    return toLimit(this.slice);
  }

  cut<Item>(items: readonly Item[]): Item[] {
    return items.slice((this.page - 1) * this.page_size, this.page * this.page_size);
  }

  /** The fields that every list's reply has beside its items. */
  describe(total: number): Page {
    return { total, page: this.page, page_size: this.page_size };
  }
}

export class Page {
  @ApiProperty() total!: number;
  @ApiProperty() page!: number;
  @ApiProperty() page_size!: number;
}
