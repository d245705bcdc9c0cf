import type { SeriesChanges } from '../api/schema';
import { CHECK_MODES, UPGRADES } from '../series-page/settings-values';
import type { Wording } from '../ui/changes';
import { NUMBERING_FIELDS } from './numbering';

export const SERIES_SETTINGS: Record<keyof SeriesChanges, Wording> = {
  manga_url: { label: 'URL' },
  series_title: { label: 'Title' },
  auto_sync_enabled: { label: 'Auto-sync' },
  blocked: { label: 'Blocked' },
  check_interval_minutes: { label: 'Interval in minutes' },
  check_mode: { label: 'Check', choices: CHECK_MODES },
  priority: { label: 'Priority' },
  language: { label: 'Language' },
  preferred_groups: { label: 'Preferred groups' },
  excluded_groups: { label: 'Excluded groups' },
  start_chapter: { label: 'First chapter' },
  ignored_chapters: { label: 'Ignored chapters' },
  fallback_urls: { label: 'Fallback URLs' },
  folder: { label: 'Folder' },
  chapter_overrides: { label: 'Numbers given by hand' },
  ...NUMBERING_FIELDS,
  guard: { label: 'Ask about doubtful chapters' },
  needs_approval: { label: 'Ask about every chapter' },
  delay_minutes: { label: 'Delay in minutes' },
  upgrade: { label: 'Newer versions', choices: UPGRADES },
  tags: { label: 'Tags' },
};
