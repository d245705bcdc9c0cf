import * as formats from './cell-formats.js';

export interface Column {
  /** The field of `POST /manga`, which is also the heading in an export. */
  field: string;
  format: formats.CellFormat;
  /** Other headings that mean this column. */
  aliases: string[];
  /** Headings that mean it only when no clearer one does. */
  vagueAliases?: string[];
  /** An unknown heading with one of these words was probably meant for it. */
  hints: string[];
}

export const URL_COLUMN: Column = {
  field: 'manga_url',
  format: formats.url,
  aliases: ['url', 'series url', 'source url', 'manga link', 'series link'],
  vagueAliases: ['link', 'address', 'web address', 'website', 'uri'],
  hints: [],
};

export const ID_COLUMN: Column = {
  field: 'manga_id',
  format: formats.id,
  aliases: ['series id', 'manga uuid'],
  vagueAliases: ['id', 'uuid'],
  hints: [],
};

export const TITLE_COLUMN: Column = {
  field: 'series_title',
  format: formats.freeText,
  aliases: ['title', 'manga title', 'series name', 'manga name'],
  vagueAliases: ['name', 'series', 'manga'],
  hints: [],
};

/** In the order of an export. */
export const COLUMNS: readonly Column[] = [
  URL_COLUMN,
  ID_COLUMN,
  TITLE_COLUMN,
  {
    field: 'check_interval_minutes',
    format: formats.wholeNumber,
    aliases: ['check interval', 'check interval min', 'interval', 'interval minutes', 'interval min'],
    hints: ['interval', 'frequency'],
  },
  { field: 'priority', format: formats.wholeNumber, aliases: ['prio'], hints: ['priority'] },
  {
    field: 'auto_sync_enabled',
    format: formats.yesOrNo,
    aliases: ['auto sync', 'sync enabled'],
    vagueAliases: ['sync', 'enabled'],
    hints: ['auto', 'autosync', 'disabled', 'paused'],
  },
  { field: 'blocked', format: formats.yesOrNo, aliases: ['is blocked', 'block'], hints: ['blocked'] },
  { field: 'language', format: formats.code, aliases: ['lang', 'language code'], hints: ['language'] },
  {
    field: 'preferred_groups',
    format: formats.nameList,
    aliases: ['prefer groups'],
    hints: ['preferred', 'group', 'scanlator'],
  },
  { field: 'excluded_groups', format: formats.nameList, aliases: ['exclude groups'], hints: ['excluded', 'exclude'] },
  {
    field: 'start_chapter',
    format: formats.decimalNumber,
    aliases: ['starting chapter', 'start at chapter', 'from chapter'],
    hints: ['start'],
  },
  {
    field: 'ignored_chapters',
    format: formats.chapterList,
    aliases: ['ignore chapters', 'skip chapters'],
    hints: ['ignored', 'ignore', 'skip'],
  },
  { field: 'fallback_urls', format: formats.urlList, aliases: ['fallbacks'], hints: ['fallback', 'mirror'] },
  { field: 'folder', format: formats.freeText, aliases: ['folder name', 'directory'], hints: ['folder'] },
  { field: 'chapter_overrides', format: formats.overrides, aliases: ['overrides'], hints: ['override'] },
  { field: 'check_mode', format: formats.code, aliases: [], vagueAliases: ['mode'], hints: ['adaptive'] },
  { field: 'numbering', format: formats.code, aliases: [], hints: [] },
  { field: 'number_offset', format: formats.decimalNumber, aliases: [], hints: ['offset'] },
  { field: 'extras', format: formats.code, aliases: [], hints: [] },
  { field: 'guard', format: formats.yesOrNo, aliases: [], hints: [] },
  { field: 'needs_approval', format: formats.yesOrNo, aliases: [], hints: ['approval'] },
  { field: 'delay_minutes', format: formats.wholeNumber, aliases: [], hints: [] },
  { field: 'upgrade', format: formats.code, aliases: [], hints: [] },
  { field: 'tags', format: formats.nameList, aliases: [], hints: [] },
];
