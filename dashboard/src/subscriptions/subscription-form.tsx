import { useEffect, useRef, useState } from 'react';
import { call } from '../api/client';
import { useApi } from '../api/queries';
import type { SubscriptionView } from '../api/schema';
import { useEventNames } from '../api/set-up';
import { oneOf } from '../route';
import { Callout } from '../ui/callout';
import { Checkbox, Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { SeriesChoices, TagChoices } from './filter-fields';
import { addressOf, EVENT_NAMES, FORMAT_NAMES, RECEIVER_URLS, receiverOf } from './names';
import { noteWhenSaved } from './saved-notices';

/** Changes `existing`, or makes a new one. */
export function SubscriptionForm({ existing, close }: { existing?: SubscriptionView; close: () => void }) {
  const [format, setFormat] = useState(existing?.format ?? 'standard');
  const [url, setUrl] = useState('');
  const eventNames = useEventNames(EVENT_NAMES, existing?.events);
  const isOpen = useRef(false);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);

  const save = async (values: FormValues): Promise<string | undefined> => {
    const events = values.all('events').flatMap((type) => oneOf(EVENT_NAMES, type) ?? []);
    if (events.length === 0) throw new Error('Choose at least one event.');
    const name = values.text('name') ?? null;
    const body = { name, format, events, tags: values.all('tags'), manga_ids: values.all('manga_ids') };
    return noteWhenSaved(
      existing
        ? call('PUT /webhooks/subscriptions/{id}', {
            path: { id: existing.id },
            body: { ...body, url: url || undefined },
          })
        : call('POST /webhooks/subscriptions', { body: { ...body, url } }),
    );
  };
  // After Cancel, the dialog that is open when the reply comes is another one.
  const closeOwn = (): void => {
    if (isOpen.current) close();
  };

  const { hint, example } = RECEIVER_URLS[format];
  return (
    <Form verb={existing ? 'Save' : 'Subscribe'} submit={save} onDone={closeOwn} onCancel={close}>
      <Input label="Name" name="name" maxLength={100} defaultValue={existing?.name ?? ''} />
      <Select
        label="Format"
        name="format"
        choices={FORMAT_NAMES}
        value={format}
        onChange={({ target }) => setFormat(oneOf(FORMAT_NAMES, target.value) ?? format)}
      />
      <Input
        label="URL"
        hint={existing ? `Leave it empty to keep ${addressOf(existing)}.` : hint}
        name="url"
        type="url"
        placeholder={example}
        required={!existing}
        onChange={({ target }) => setUrl(target.value.trim())}
      />
      <SameUrlWarning url={url} ownId={existing?.id} />
      <fieldset className="fields">
        <legend>Events</legend>
        {Object.entries(eventNames).map(([type, name]) => (
          <Checkbox
            key={type}
            label={name}
            name="events"
            value={type}
            defaultChecked={existing?.events.some((one) => one === type) ?? true}
          />
        ))}
      </fieldset>
      <TagChoices chosen={existing?.tags ?? []} />
      <SeriesChoices initial={existing?.series ?? []} />
    </Form>
  );
}

function SameUrlWarning({ url, ownId }: { url: string; ownId?: string }) {
  const all = useApi('GET /webhooks/subscriptions', { query: { page_size: 100 } }).data?.subscriptions ?? [];
  const href = URL.canParse(url) && new URL(url).href;
  const twin = all.find((other) => other.id !== ownId && new URL(other.url).href === href);
  return twin && <Callout tone="warn">{receiverOf(twin)} already has this URL, so an event may arrive twice.</Callout>;
}
