import { withoutQueries } from '../common/urls.js';
import type { Limits } from '../limits/domain-limits.js';
import type { Watch } from '../watch/watch.entities.js';
import type { DomainChanges } from './domain.dto.js';

export type DomainSettings = Required<DomainChanges>;

/** All that an operator can set for a domain, as the API names it. */
export function settingsOf(limits: Limits, watch: Watch): DomainSettings {
  return {
    delay_between_chapters_ms: limits.delayBetweenChaptersMs,
    max_concurrent_chapters: limits.maxConcurrentChapters,
    is_active: limits.isActive,
    notes: limits.notes,
    source: limits.source,
    site_url: limits.siteUrl ?? null,
    watch: watch.mode,
    watch_url: watch.url,
    watch_interval_ms: watch.intervalMs,
  };
}

/** A private feed has its token in the query. */
export function withoutToken<Settings extends { watch_url?: string | null }>(settings: Settings): Settings {
  return settings.watch_url ? { ...settings, watch_url: withoutQueries(settings.watch_url) } : settings;
}
