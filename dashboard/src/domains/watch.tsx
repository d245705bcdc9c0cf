import { call } from '../api/client';
import type { DomainView } from '../api/schema';
import { count, formatDuration } from '../format';

import { ActionButton } from '../ui/button';
import { Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Time } from '../ui/time';
import { WATCH_MODES } from './setting-words';

/** With fewer, the server would not watch by itself either. */
const SERIES_WORTH_OFFERING = 20;

function describeSaving({ watch_reads_per_day: reads, watch_spared_scans_per_day: spared }: DomainView): string {
  return `Watching finds new chapters within ${formatDuration(86_400 / reads)}. It takes ${count(reads, 'request')} a day, and spares ${count(spared, 'scan')}.`;
}

/** How soon a domain's new chapters are noticed. */
export function WatchState({ domain }: { domain: DomainView }) {
  const { watch: mode, watch_state: state, watch_error: error, watch_misses: misses } = domain;
  const isOffered = mode === 'off' && domain.can_watch && domain.series_count >= SERIES_WORTH_OFFERING;
  const turnOn = async (): Promise<string> => {
    await call('PUT /domains/{domain}', { path: { domain: domain.domain }, body: { watch: 'auto' } });
    return `${domain.domain} is watched from now on.`;
  };
  return (
    <>
      {state === 'healthy' && (
        <small>
          Watched, read <Time at={domain.watch_read_at} />
        </small>
      )}
      {state === 'off' && mode === 'on' && domain.series_count > 0 && !error && <small>Its watch is starting.</small>}
      {state === 'failing' && (
        <small className="warn-text">
          Its watch is failing. Timed scans have taken over. Last good read: <Time at={domain.watch_read_at} />.
        </small>
      )}
      {error && <small className="warn-text">{error}</small>}
      {misses > 0 && <small>Its watch has missed {count(misses, 'release')}.</small>}
      {isOffered && (
        <>
          <small>{describeSaving(domain)}</small>
          <ActionButton needs="admin" action={turnOn}>
            Start watching
          </ActionButton>
        </>
      )}
    </>
  );
}

export function WatchForm({ domain, close }: { domain: DomainView; close: () => void }) {
  const save = async (values: FormValues): Promise<string> => {
    const minutes = values.number('minutes');
    const body = {
      watch: values.text('watch') as DomainView['watch'],
      watch_url: values.text('watch_url') ?? null,
      watch_interval_ms: minutes === undefined ? null : Math.round(minutes * 60_000),
    };
    await call('PUT /domains/{domain}', { path: { domain: domain.domain }, body });
    return 'The watch is saved.';
  };
  return (
    <Form verb="Save" submit={save} onDone={close} onCancel={close}>
      <Select
        label="Watch"
        hint={describeSaving(domain)}
        name="watch"
        choices={WATCH_MODES}
        defaultValue={domain.watch}
      />
      <Input
        label="Feed or sitemap"
        hint={
          domain.can_watch && !domain.watch_url
            ? "If empty, the site's own list of updates is read."
            : 'An RSS or Atom feed, or a sitemap, that shows new chapters.'
        }
        name="watch_url"
        placeholder={`https://${domain.domain}/feed/`}
        defaultValue={domain.watch_url ?? ''}
      />
      <Input
        label="Minutes between reads"
        name="minutes"
        type="number"
        min={0.002}
        max={1440}
        step="any"
        placeholder="Default"
        defaultValue={domain.watch_interval_ms === null ? '' : Number((domain.watch_interval_ms / 60_000).toFixed(4))}
      />
    </Form>
  );
}
