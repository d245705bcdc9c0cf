import type { SeriesChanges, SeriesDetail } from '../api/schema';
import { oneOf } from '../route';
import { readNumbering } from '../series/numbering';
import type { FormValues } from '../ui/form-values';

export const CHECK_MODES = { fixed: 'At the interval', adaptive: 'By the rhythm of releases' };

export const UPGRADES = {
  never: 'Only tell me',
  preferred: "Take a preferred group's",
  any: 'Take those, and re-uploads',
};

export type Name = keyof ReturnType<typeof textsOf>;
export type Edits = Partial<Record<Name, string>>;

export function textsOf(series: SeriesDetail) {
  return {
    series_title: series.series_title,
    manga_url: series.manga_url,
    fallback_urls: series.fallback_urls.join('\n'),
    check_interval_minutes: String(series.check_interval_minutes),
    check_mode: series.check_mode,
    priority: String(series.priority),
    start_chapter: String(series.start_chapter ?? ''),
    ignored_chapters: series.ignored_chapters.join(', '),
    language: series.language ?? '',
    preferred_groups: series.preferred_groups.join('\n'),
    excluded_groups: series.excluded_groups.join('\n'),
    numbering: series.numbering,
    number_offset: String(series.number_offset),
    extras: series.extras,
    guard: series.guard ? 'on' : '',
    needs_approval: series.needs_approval ? 'on' : '',
    delay_minutes: String(series.delay_minutes),
    upgrade: series.upgrade,
    blocked: series.blocked ? 'on' : '',
    folder: series.folder ?? '',
    moves_files: 'on',
    tags: series.tags.join('\n'),
  };
}

export function readSettings(values: FormValues): SeriesChanges {
  return {
    series_title: values.text('series_title'),
    manga_url: values.text('manga_url'),
    fallback_urls: values.list('fallback_urls'),
    check_interval_minutes: values.number('check_interval_minutes'),
    check_mode: values.text('check_mode') === 'adaptive' ? 'adaptive' : 'fixed',
    priority: values.number('priority'),
    start_chapter: values.number('start_chapter') ?? null,
    ignored_chapters: values.list('ignored_chapters', ',').map((item) => (/^[\d.]+$/.test(item) ? Number(item) : item)),
    language: values.text('language') ?? null,
    preferred_groups: values.list('preferred_groups'),
    excluded_groups: values.list('excluded_groups'),
    ...readNumbering(values),
    guard: values.isChecked('guard'),
    needs_approval: values.isChecked('needs_approval'),
    delay_minutes: values.number('delay_minutes') ?? 0,
    upgrade: oneOf(UPGRADES, values.text('upgrade') ?? null),
    blocked: values.isChecked('blocked'),
    folder: values.text('folder') ?? null,
    tags: values.list('tags'),
  };
}
