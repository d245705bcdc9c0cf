import { normaliseSeriesUrl } from '../common/urls.js';
import type { Difference } from '../history/difference.js';
import { isFolderOption, typedKey } from '../library/folder/names.js';
import type { Series } from '../sync/index.js';
import type { NewSeries, SeriesChanges } from './dto/series-input.js';
import { columnsFrom } from './series-columns.js';
import { differenceMadeBy, type SeriesSettings, settingsOf } from './series-settings.js';

/** What an empty cell means, for the settings that an export leaves empty when they are not set. */
const UNSET: SeriesChanges = {
  language: null,
  preferred_groups: [],
  excluded_groups: [],
  start_chapter: null,
  ignored_chapters: [],
  fallback_urls: [],
  chapter_overrides: {},
  tags: [],
};

/** A stand-in title is left out, so that the source still gives the real one after an import. */
export function exportedSettings(series: Series, assignedFolder: string | undefined): SeriesChanges {
  return {
    ...settingsOf(series),
    series_title: series.needsTitle ? undefined : series.seriesTitle,
    folder: folderInUse(series, assignedFolder),
  };
}

/** How a row differs from its series' row in an export. Null if it does not. `fields` are the file's columns. */
export function editsIn(
  { manga_id, ...row }: NewSeries,
  fields: readonly string[],
  series: Series,
  assignedFolder: string | undefined,
): Difference<SeriesSettings> | null {
  const emptied = Object.entries(UNSET).filter(([field]) => fields.includes(field));
  const given = Object.entries<unknown>(row).filter(([, value]) => value !== undefined);
  const wanted: SeriesChanges = Object.fromEntries([...emptied, ...given]);

  // The series was found by these, so they can differ only in their spelling.
  if (manga_id !== series.mangaId) Object.assign(wanted, { manga_url: undefined, language: undefined });
  const current = asImported(series, assignedFolder);
  if (typedKey(wanted.folder ?? '') === typedKey(current.folder ?? '')) wanted.folder = undefined;
  return differenceMadeBy(wanted, current);
}

/** An import tidies what it reads, which is no edit. An older release may have stored a value untidied. */
function asImported(series: Series, assignedFolder: string | undefined): Series {
  const tidied = columnsFrom({
    ...settingsOf(series),
    manga_url: normaliseSeriesUrl(series.mangaUrl) ?? series.mangaUrl,
    series_title: series.seriesTitle.trim(),
    folder: folderInUse(series, assignedFolder),
  });
  return { ...series, ...tidied };
}

function folderInUse({ folder }: Series, assigned: string | undefined): string | null {
  return folder ?? (assigned !== undefined && isFolderOption(assigned) ? assigned : null);
}
