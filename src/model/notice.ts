import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';

const NOTICE_KINDS = [
  'unnumbered',
  'duplicate_number',
  'renumbered',
  'external',
  'locked',
  'unreleased',
  'unavailable',
  'other_language',
  'gap',
  'removed_at_source',
  'source_failed',
  'duplicate_in_library',
  'unnumbered_file',
  'volume_file',
  'image_folder',
  'damaged_file',
] as const;

export const MAX_NOTICES_OF_A_KIND = 200;

export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** Something that a scan noticed and a person may want to know. It is no failure. */
export class Notice {
  @ApiProperty({ enum: NOTICE_KINDS }) kind!: NoticeKind;
  @ApiProperty() message!: string;
  @ApiPropertyOptional() chapter_url?: string;
}
