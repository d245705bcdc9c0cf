import type { DomainChanges } from '../api/schema';
import type { Wording } from '../ui/changes';

export const WATCH_MODES = { auto: 'From 20 series on', on: 'Always', off: 'Never' };

export const DOMAIN_SETTINGS: Record<keyof DomainChanges, Wording> = {
  delay_between_chapters_ms: { label: 'Seconds between chapters', unit: 1000 },
  max_concurrent_chapters: { label: 'Chapters at once' },
  is_active: { label: 'State', choices: { true: 'Active', false: 'Paused' } },
  notes: { label: 'Notes' },
  source: { label: 'Read as' },
  site_url: { label: 'Address for searches' },
  watch: { label: 'Watch', choices: WATCH_MODES },
  watch_url: { label: 'Feed or sitemap' },
  watch_interval_ms: { label: 'Minutes between reads', unit: 60_000 },
};
