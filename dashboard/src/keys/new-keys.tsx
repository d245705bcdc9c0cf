import { useState } from 'react';
import { call } from '../api/client';
import type { Role } from '../api/roles';
import type { CreatedKey } from '../api/schema';
import { session } from '../api/session';
import { oneOf } from '../route';
import { Store, useStore } from '../store';
import { ActionButton, Button } from '../ui/button';
import { Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Card } from '../ui/layout';
import { ROLE_MEANINGS, ROLE_NAMES } from './role-names';

/** The server gives a key once. So it is kept outside the dialog and the page, which may be left before it comes. */
const uncopied = new Store<CreatedKey[]>([]);

session.subscribe(() => uncopied.set([]));
addEventListener('beforeunload', (event) => {
  if (uncopied.get().length > 0) event.preventDefault();
});

export function forgetNewKey(id: string): void {
  uncopied.set(uncopied.get().filter((other) => other.id !== id));
}

export function NewKeyForm({ close }: { close: () => void }) {
  const [role, setRole] = useState<Role>('viewer');
  const make = async (values: FormValues): Promise<string | undefined> => {
    const maker = session.get();
    const made = await call('POST /keys', { body: { name: values.text('name') ?? '', role } });
    // Whoever has signed in since must not see it.
    if (session.get() !== maker) return undefined;
    uncopied.set([made, ...uncopied.get()]);
    return `The key for ${made.name} is ready to copy, under Keys.`;
  };
  return (
    <Form verb="Make the key" submit={make} onDone={close} onCancel={close}>
      <Input label="Name" hint="Of the person or program. Activity shows it." name="name" maxLength={100} required />
      <Select
        label="Role"
        hint={ROLE_MEANINGS[role]}
        choices={ROLE_NAMES}
        value={role}
        onChange={({ target }) => setRole(oneOf(ROLE_NAMES, target.value) ?? role)}
      />
    </Form>
  );
}

export function NewKeys() {
  return useStore(uncopied).map(({ id, name, key }) => (
    <Card key={id} title={`The key for ${name}`}>
      <Input
        label="New key"
        hint="Copy it now. It cannot be shown again."
        value={key}
        readOnly
        onFocus={({ target }) => target.select()}
      />
      <div className="actions">
        {/* A page that came by plain HTTP has no clipboard. */}
        {isSecureContext && (
          <ActionButton look="primary" action={() => navigator.clipboard.writeText(key).then(() => 'Copied.')}>
            Copy
          </ActionButton>
        )}
        <Button onClick={() => forgetNewKey(id)}>I have saved it</Button>
      </div>
    </Card>
  ));
}
