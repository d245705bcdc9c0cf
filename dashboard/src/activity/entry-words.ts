import type { EntryView } from '../api/schema';
import { DOMAIN_SETTINGS } from '../domains/setting-words';
import { withLocalTimes } from '../format';
import { SERIES_SETTINGS } from '../series/setting-words';
import type { Settings, Wordings } from '../ui/changes';

export const ENTRY_NAMES: Record<string, string> = {
  'chapter.published': 'Chapter published',
  'chapter.newer_version': 'Chapter has a newer version',
  'chapter.refetched': 'Chapter fetched again',
  'series.added': 'Series added',
  'series.changed': 'Series changed',
  'series.moved': 'Series moved to another folder',
  'series.deleted': 'Series deleted',
  'series.restored': 'Series brought back',
  'series.failed': 'Series failed',
  'series.recovered': 'Series recovered',
  'series.retried': 'Series retried',
  'series.renamed_files': 'Files renamed',
  'series.notices_dismissed': 'Notices accepted',
  'bulk.added': 'Many series added',
  'bulk.changed': 'Many series changed',
  'bulk.retried': 'Many series retried',
  'bulk.renamed_files': 'Files of many series renamed',
  'bulk.undone': 'Many changes undone',
  'bulk.matched': 'Match applied',
  'review.opened': 'Question asked',
  'review.approved': 'Question approved',
  'review.rejected': 'Question rejected',
  'job.created': 'Job made',
  'job.completed': 'Job done',
  'job.failed': 'Job failed',
  'job.retried': 'Job retried',
  'job.deleted': 'Job deleted',
  'nightly.started': 'Nightly run started',
  'nightly.stopped': 'Nightly run stopped',
  'domain.changed': 'Domain changed',
  'domain.moved': 'Domain moved',
  'service.down': 'Outage began',
  'service.recovered': 'Outage ended',
  'publishing.paused': 'Publishing paused',
  'publishing.resumed': 'Publishing resumed',
  'subscription.created': 'Subscription made',
  'subscription.changed': 'Subscription changed',
  'subscription.deleted': 'Subscription deleted',
  'key.created': 'Key made',
  'key.revoked': 'Key revoked',
  'backup.downloaded': 'Backup downloaded',
};

export const SETTINGS: Wordings = { ...SERIES_SETTINGS, ...DOMAIN_SETTINGS };

interface Data {
  before?: Settings;
  after?: Settings;
  domain?: string;
}

export function differenceOf({ data }: EntryView): { before: Settings; after: Settings } | undefined {
  const { before, after } = data as Data;
  return before && after && { before, after };
}

/** The server's sentence for a change lists the API's fields, which the lines below it show by their labels. */
export function sentenceOf({ type, message, data }: EntryView): string {
  if (type === 'series.changed') return 'Changed its settings.';
  if (type === 'domain.changed') return `Changed the settings of ${(data as Data).domain ?? 'a domain'}.`;
  return withLocalTimes(message);
}

export function refusalInWords(refusal: string): string {
  return refusal.replace(/\bIts ([a-z_]+)(?= has been changed)/, (whole, name: string) => {
    const label = SETTINGS[name]?.label;
    return label ? `"${label}"` : whole;
  });
}
