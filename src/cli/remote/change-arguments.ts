import { MAX_CHAPTER_NUMBER, parseRange } from '../../chapter-numbers/ranges.js';
import { normaliseSeriesUrl } from '../../common/urls.js';
import { decimal, integer, language, oneOf, readBy, type SettingType } from '../../config/setting-reader.js';
import type { BulkChanges } from '../../manga/dto/bulk-edit.js';
import type { SeriesChanges } from '../../manga/dto/series-input.js';
import { UPGRADES } from '../../model/numbering.js';
import type { CheckMode } from '../../sync/index.js';
import type { Arguments } from '../command.js';
import { valueOf } from '../parse-arguments.js';

const MAX_MINUTES = 525_600;
/** Takes a setting away, since an option's value cannot be empty. */
const NONE = 'none';

export interface Changes {
  shared: BulkChanges;
  /** What can be right for one series only. */
  own: Pick<SeriesChanges, 'series_title' | 'manga_url' | 'fallback_urls'>;
}

function listOf<Item>(description: string, read: (item: string) => Item | null): SettingType<Item[]> {
  return readBy(`${description}, with commas between them`, (text) => {
    const items = text.split(',').flatMap((item) => (item.trim() ? [read(item.trim())] : []));
    return items.length > 0 && items.every((item) => item !== null) ? items : null;
  });
}

const names = listOf('names', (name) => name);
const urls = listOf('http or https URLs', normaliseSeriesUrl);
const url = readBy('the http or https URL of a series', normaliseSeriesUrl);
const chapters = listOf(
  'numbers or rising ranges such as 10-12',
  (item) => parseRange(item) && (item.includes('-') ? item : Number(item)),
);
const signedInteger = readBy('a whole number', (text) => (/^-?\d+$/.test(text) ? Number(text) : null));

/** The changes that the options of `set` name. All are checked before any is used. */
export function changesFrom(args: Arguments): Changes {
  const clearable = <Value, Empty>(name: string, type: SettingType<Value>, empty: Empty): Value | Empty | undefined =>
    args.values[name] === NONE ? empty : valueOf(args, name, type);
  const is = (name: string, answer = 'yes'): boolean | undefined =>
    name in args.values ? valueOf(args, name, oneOf(['yes', 'no'])) === answer : undefined;
  return {
    shared: given({
      add_tags: valueOf(args, 'add-tags', names),
      remove_tags: valueOf(args, 'remove-tags', names),
      auto_sync_enabled: is('paused', 'no'),
      blocked: is('blocked'),
      priority: valueOf(args, 'priority', signedInteger),
      check_mode: valueOf(args, 'check', oneOf<CheckMode>(['fixed', 'adaptive'])),
      check_interval_minutes: valueOf(args, 'interval', integer(1, MAX_MINUTES)),
      start_chapter: clearable('from', decimal(0, MAX_CHAPTER_NUMBER), null),
      ignored_chapters: clearable('ignore', chapters, []),
      language: clearable('language', language, null),
      preferred_groups: clearable('preferred-groups', names, []),
      excluded_groups: clearable('excluded-groups', names, []),
      guard: is('guard'),
      needs_approval: is('approval'),
      delay_minutes: valueOf(args, 'delay', integer(0, MAX_MINUTES)),
      upgrade: valueOf(args, 'upgrade', oneOf(UPGRADES)),
    }),
    own: given({
      series_title: args.values.rename?.trim(),
      manga_url: valueOf(args, 'url', url),
      fallback_urls: clearable('fallbacks', urls, []),
    }),
  };
}

function given<Settings extends object>(settings: Settings): Partial<Settings> {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Partial<Settings>;
}
