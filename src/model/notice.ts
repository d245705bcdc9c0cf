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
  'misnumbered',
  'newer_version',
  'rejected',
] as const;

export const MAX_NOTICES_OF_A_KIND = 200;

export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** These mean that the library lacks chapters, or has one under another's number. */
const LACKING: NoticeKind[] = [
  'unnumbered',
  'duplicate_number',
  'locked',
  'external',
  'unavailable',
  'other_language',
  'gap',
  'misnumbered',
];

/** What tells each notice of a lack from others, from one scan to the next. */
export function lacksIn(notices: readonly Notice[]): string[] {
  return notices
    .filter(({ kind }) => LACKING.includes(kind))
    .map(({ kind, chapter_url, message }) => `${kind} ${chapter_url ?? message}`);
}

/** Something that a scan noticed and a person may want to know. It is no failure. */
export class Notice {
  @ApiProperty({ enum: NOTICE_KINDS }) kind!: NoticeKind;
  @ApiProperty() message!: string;
  @ApiPropertyOptional() chapter_url?: string;
}
