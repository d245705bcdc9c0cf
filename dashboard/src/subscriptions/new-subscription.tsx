import { useState } from 'react';
import { call } from '../api/client';
import { oneOf } from '../route';
import { Button } from '../ui/button';
import { Checkbox, Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { EVENT_NAMES, FORMAT_NAMES } from './names';

export function NewSubscription({ close }: { close: () => void }) {
  const [secret, setSecret] = useState<string>();
  const subscribe = async (values: FormValues): Promise<void> => {
    const events = values.all('events').flatMap((type) => oneOf(EVENT_NAMES, type) ?? []);
    if (events.length === 0) throw new Error('Choose at least one event.');
    const body = { url: values.text('url') ?? '', format: oneOf(FORMAT_NAMES, values.text('format') ?? null), events };
    const created = await call('POST /webhooks/subscriptions', { body });
    // The other formats are not signed.
    if (created.format === 'standard') setSecret(created.secret);
    else close();
  };

  if (secret) {
    return (
      <div className="form">
        <Input
          label="Signing secret"
          hint="Copy it now: it is shown this once. The receiver checks each delivery's signature with it."
          value={secret}
          readOnly
          autoFocus
          onFocus={({ target }) => target.select()}
        />
        <div className="actions">
          <Button look="primary" onClick={close}>
            Done
          </Button>
        </div>
      </div>
    );
  }
  return (
    <Form verb="Subscribe" submit={subscribe} onCancel={close}>
      <Input
        label="URL"
        hint="For Discord, the webhook's URL; for ntfy, the topic's."
        name="url"
        type="url"
        placeholder="https://hooks.example/manga"
        required
      />
      <Select label="Format" name="format" choices={FORMAT_NAMES} />
      <fieldset className="fields">
        <legend>Events</legend>
        {Object.entries(EVENT_NAMES).map(([type, name]) => (
          <Checkbox key={type} label={name} name="events" value={type} defaultChecked />
        ))}
      </fieldset>
    </Form>
  );
}
