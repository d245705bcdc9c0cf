import { ApiProperty } from '@nestjs/swagger';
import { domainName, Field, textUpTo } from '../../api/fields.js';
import { ListOf, NumberOrNull, TextOrNull } from '../../api/properties.js';

export class SearchQuery {
  @Field(textUpTo(500), { required: true })
  title!: string;

  @Field(domainName, { description: 'Ask only this site.' })
  source_domain?: string;
}

export class CoverQuery {
  @Field(textUpTo(2000), { required: true, description: 'The `cover_url` of a search result or a candidate.' })
  url!: string;
}

export class SearchResult {
  @ApiProperty() manga_url!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() source_domain!: string;
  @TextOrNull() cover_url!: string | null;
  @NumberOrNull('If the results show it.') latest_chapter!: number | null;
  @NumberOrNull() year!: number | null;
  @ApiProperty({ description: 'The source says that it has no chapter in `DEFAULT_LANGUAGE`.' })
  lacks_language!: boolean;
  @TextOrNull('The id of the series that is registered at this address.') registered_id!: string | null;
}

export class SearchFailure {
  @ApiProperty() source_domain!: string;
  @ApiProperty() error!: string;
}

export class SearchResults {
  @ListOf(SearchResult, 'The best first.') results!: SearchResult[];
  @ListOf(SearchFailure, 'The sites that gave no answer.') failures!: SearchFailure[];
}
