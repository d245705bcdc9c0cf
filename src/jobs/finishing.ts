import type { Reader } from '../database/reader.js';
import type { SyncService } from '../sync/index.js';
import { batchJobRepository } from './batch-job.repository.js';

/** How much goes on during a pause: the chapters that are in a step, and the batch uploads that have been sent. */
export async function countFinishing(reader: Reader, sync: SyncService): Promise<number> {
  const uploads = (await batchJobRepository.open(reader)).filter(({ isUploadSent }) => isUploadSent);
  return (await sync.tasks.countRunning(reader)) + uploads.length;
}
