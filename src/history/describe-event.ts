import { describeRecovery } from '../events/describe-recovery.js';
import type { EventData, PublicEventType } from '../events/event.js';

/** An event in a sentence. Its series is shown beside it. */
export const EVENT_MESSAGES: { [Type in PublicEventType]: (data: EventData[Type]) => string } = {
  'chapter.published': ({ chapter_number }) => `Published chapter ${chapter_number}.`,
  'chapter.newer_version': ({ chapter_number }) => `Chapter ${chapter_number} has a newer version.`,
  'series.failed': ({ failure_type, error }) => (failure_type === 'scan_failed' ? `The scan failed. ${error}` : error),
  'series.recovered': () => 'It is in step again.',
  'review.opened': ({ message }) => message,
  'job.completed': ({ kind }) => `The ${kind} job is done.`,
  'job.failed': ({ kind, error }) => `The ${kind} job failed. ${error}`,
  'service.down': ({ service, reason }) => `Work waits for ${service}. ${reason}`,
  'service.recovered': describeRecovery,
};
