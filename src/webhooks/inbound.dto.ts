import { ApiProperty } from '@nestjs/swagger';
import { Field, type FieldType, seriesUrl, textUpTo } from '../api/fields.js';

const batchId: FieldType = {
  expected: "the service's id for the batch",
  schema: { oneOf: [{ type: 'string' }, { type: 'number' }] },
  accepts: (value) => typeof value === 'number' || textUpTo(500).accepts(value),
};

export class BatchHint {
  @Field(batchId) jobId?: string | number;
  @Field(batchId) job_id?: string | number;
}

export class SourceHint {
  @Field(seriesUrl, { description: "The series' URL, or a chapter's." }) manga_url?: string;
  @Field(textUpTo(100)) manga_id?: string;
}

export class Heard {
  @ApiProperty({ type: Boolean, enum: [true] }) received = true;
}
