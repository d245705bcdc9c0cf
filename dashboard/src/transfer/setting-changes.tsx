import type { SeriesChanges } from '../api/schema';
import { SERIES_SETTINGS } from '../series/setting-words';
import { Changes } from '../ui/changes';

export function SettingChanges({ before, after }: { before: SeriesChanges; after: SeriesChanges }) {
  return <Changes before={before} after={after} words={SERIES_SETTINGS} />;
}
