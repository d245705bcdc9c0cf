import type { SeriesChanges } from '../api/schema';

const LABELS: Record<keyof SeriesChanges, string> = {
  manga_url: 'URL',
  series_title: 'Title',
  auto_sync_enabled: 'Auto-sync',
  blocked: 'Blocked',
  check_interval_minutes: 'Interval in minutes',
  check_mode: 'Check',
  priority: 'Priority',
  language: 'Language',
  preferred_groups: 'Preferred groups',
  excluded_groups: 'Excluded groups',
  start_chapter: 'First chapter',
  ignored_chapters: 'Ignored chapters',
  fallback_urls: 'Fallback URLs',
  folder: 'Folder',
  chapter_overrides: 'Numbers given by hand',
  numbering: 'Numbering',
  number_offset: 'Number offset',
  extras: 'Extras',
  guard: 'Ask about doubtful chapters',
  needs_approval: 'Ask about every chapter',
  delay_minutes: 'Delay in minutes',
  upgrade: 'Newer versions',
  tags: 'Tags',
};

/** A line for each setting, with its old and its new value. */
export function SettingChanges({ before, after }: { before: SeriesChanges; after: SeriesChanges }) {
  const names = Object.keys(after) as (keyof SeriesChanges)[];
  return names.map((name) => (
    <div key={name}>
      {LABELS[name]}: <span className="muted">{inWords(before[name])}</span> → {inWords(after[name])}
    </div>
  ));
}

function inWords(value: SeriesChanges[keyof SeriesChanges]): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  const items = Array.isArray(value)
    ? value
    : Object.entries(value ?? {}).map(([url, number]) => `${url} (${number ?? 'ignored'})`);
  return items.join(', ') || 'none';
}
