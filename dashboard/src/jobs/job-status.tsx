import type { BatchJobView, SyncJobView } from '../api/schema';
import { Badge, type Tone } from '../ui/badge';
import type { Job } from './job-actions';

export const SYNC_STATUSES: Record<SyncJobView['status'], string> = {
  pending: 'In line',
  scanning: 'Scanning',
  syncing: 'Fetching',
  completed: 'Completed',
  failed: 'Failed',
};

export const BATCH_STATUSES: Record<BatchJobView['status'], string> = {
  pending: 'In line',
  scrape_polling: 'Fetching',
  scrape_completed: 'Fetched',
  upload_polling: 'Uploading',
  completed: 'Completed',
  failed: 'Failed',
};

const NAMES = { ...SYNC_STATUSES, ...BATCH_STATUSES };
const TONES: Partial<Record<Job['status'], Tone>> = { pending: 'quiet', completed: 'good', failed: 'bad' };

export function JobStatus({ status }: { status: Job['status'] }) {
  return <Badge tone={TONES[status] ?? 'busy'}>{NAMES[status]}</Badge>;
}
