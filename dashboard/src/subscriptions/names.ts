import type { SubscriptionView } from '../api/schema';

export type EventType = SubscriptionView['events'][number];

export const EVENT_NAMES: Record<EventType, string> = {
  'chapter.published': 'Chapter published',
  'chapter.newer_version': 'Newer version of a chapter',
  'review.opened': 'Question to review',
  'series.failed': 'Series failed',
  'series.recovered': 'Series recovered',
  'job.completed': 'Job completed',
  'job.failed': 'Job failed',
  'service.down': 'Service down',
  'service.recovered': 'Service recovered',
};

export const FORMAT_NAMES: Record<SubscriptionView['format'], string> = {
  standard: 'Signed JSON',
  discord: 'Discord',
  ntfy: 'ntfy',
};
