import { BadRequestException } from '@nestjs/common';

/** The `:number` of a path. */
export function readChapterParameter(text: string): number {
  if (!/^\d{1,7}(\.\d+)?$/.test(text)) throw new BadRequestException('number must be a chapter number.');
  return Number(text);
}
