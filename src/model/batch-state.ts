import { z } from 'zod';
import { oneLine } from '../common/text/text.js';

const progressObject = z.record(z.string(), z.unknown());

/** What the scraper and the uploader both say about a batch. Any status but `completed` and `failed` means running. */
export const batchStateContract = z.object({
  status: z.string().transform((status) => status.toLowerCase()),
  progress: z.unknown().optional().transform(readPercentage),
  error: z.unknown().optional().transform(readError),
});

export type BatchState = z.infer<typeof batchStateContract>;

function readPercentage(progress: unknown): number | null {
  const { percentage, percent, current, completed, total } = progressObject.safeParse(progress).data ?? {};
  const share = (100 * Number(current ?? completed)) / Number(total);
  const known = [progress, percentage, percent, share].find((value) => Number.isFinite(value));
  return typeof known === 'number' ? Math.round(Math.min(Math.max(known, 0), 100)) : null;
}

function readError(error: unknown): string | null {
  const text = progressObject.safeParse(error).data?.message ?? error;
  return typeof text === 'string' ? oneLine(text, 300) : null;
}
