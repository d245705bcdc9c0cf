import { ApiProperty } from '@nestjs/swagger';
import {
  domainName,
  Field,
  type FieldType,
  integerFrom,
  listOf,
  oneOf,
  seriesUrl,
  textUpTo,
  trueOrFalse,
  uuid,
} from '../api/fields.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, TextOrNull, Time } from '../api/properties.js';
import { MAX_ENTRIES } from './files/read-collection.js';
import {
  type Confidence,
  CONFIDENCES,
  MATCH_KINDS,
  MATCH_STATUSES,
  type MatchKind,
  type MatchStatus,
  type Outcome,
  OUTCOMES,
} from './match.entities.js';
import { SearchResult } from './search/search.dto.js';

export class NewMatch {
  @Field(listOf(textUpTo(500), MAX_ENTRIES, 1))
  titles?: string[];

  @Field(trueOrFalse, { description: "The library's folders that no series has." })
  folders?: boolean;

  @Field({ ...seriesUrl, schema: { type: 'string' } }, { description: 'A public MangaDex list.' })
  list_url?: string;

  @Field(domainName, { description: "Find another source for this site's series." })
  from_domain?: string;

  @Field(domainName, { description: 'Search only this site.' })
  to_domain?: string;
}

export class RowsQuery extends PageQuery {
  @Field(oneOf(CONFIDENCES))
  confidence?: Confidence;
}

export class Choice {
  @Field(integerFrom(1, 10_000_000), { required: true, description: "The row's." })
  id!: number;

  @Field(seriesUrl, {
    nullable: true,
    description: 'A candidate or any other address. Null leaves the row out. The first candidate unless given.',
  })
  manga_url?: string | null;

  @Field(uuid, { description: "The backend's id, with a site's library." })
  manga_id?: string;
}

const choices: FieldType = {
  expected: `a list of up to ${MAX_ENTRIES} choices`,
  schema: { type: () => Choice, isArray: true, maxItems: MAX_ENTRIES },
  accepts: (value) => Array.isArray(value) && value.length <= MAX_ENTRIES,
};

export class Application {
  @Field(choices)
  choices?: unknown[];
}

export class RowView {
  @ApiProperty() id!: number;
  @ApiProperty() title!: string;
  @ApiProperty({ enum: CONFIDENCES, nullable: true, description: 'Null until it has been looked for.' })
  confidence!: Confidence | null;
  @ListOf(SearchResult, 'The best first. A sure row takes the first.') candidates!: SearchResult[];
  @TextOrNull('Why it is not sure.') note!: string | null;
  @TextOrNull() folder!: string | null;
  @TextOrNull() manga_id!: string | null;
  @ApiProperty({ enum: OUTCOMES, nullable: true, description: 'Null until it has been applied.' })
  outcome!: Outcome | null;
  @TextOrNull('Why it failed, or changed nothing.') outcome_reason!: string | null;
  @TextOrNull('The series that it has become.') series_id!: string | null;
}

export class MatchProgress {
  @ApiProperty() total!: number;
  @ApiProperty({ description: 'Rows that have been looked for.' }) completed!: number;
  @ApiProperty() sure!: number;
  @ApiProperty() likely!: number;
  @ApiProperty() none!: number;
  @ApiProperty({ description: 'Rows that are not sure, and for which a site gave no answer.' }) incomplete!: number;
  @ApiProperty() applied!: number;
  @ApiProperty({ description: 'Sure rows that are yet to be applied.' }) ready!: number;
}

export class MatchView {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: MATCH_KINDS }) kind!: MatchKind;
  @ApiProperty({ enum: MATCH_STATUSES }) status!: MatchStatus;
  @TextOrNull() from_domain!: string | null;
  @TextOrNull() to_domain!: string | null;
  @TextOrNull() waiting_for!: string | null;
  @ApiProperty({ description: 'Each row must be given its `manga_id`, unless it has one.' }) needs_manga_id!: boolean;
  @ApiProperty() progress!: MatchProgress;
  @Time() created_at!: string;
}

export class MatchDetail extends MatchView implements Page {
  @ListOf(RowView, 'The doubtful ones first.') rows!: RowView[];
  @ApiProperty() total!: number;
  @ApiProperty() page!: number;
  @ApiProperty() page_size!: number;
}

export class MatchPage extends Page {
  @ListOf(MatchView, 'The newest first.') matches!: MatchView[];
}

export class RowOutcome {
  @ApiProperty() id!: number;
  @ApiProperty() title!: string;
  @ApiProperty({ enum: OUTCOMES }) outcome!: Outcome;
  @TextOrNull() reason!: string | null;
  @TextOrNull() series_id!: string | null;
}

export class Applied {
  @ApiProperty() registered!: number;
  @ApiProperty({ description: 'Folders that now have their series.' }) adopted!: number;
  @ApiProperty({ description: 'Series that now have another source.' }) moved!: number;
  @ApiProperty() unchanged!: number;
  @ApiProperty() failed!: number;
  @ListOf(RowOutcome, 'Without the rows that had been applied before.') results!: RowOutcome[];
}
