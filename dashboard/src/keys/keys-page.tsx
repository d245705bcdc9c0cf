import { use } from 'react';
import { call } from '../api/client';
import { useApi } from '../api/queries';
import { SignedIn } from '../api/roles';
import type { KeyView } from '../api/schema';
import { linkTo, usePageNumber } from '../route';
import { ConfirmButton, DialogButton } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { forgetNewKey, NewKeyForm, NewKeys } from './new-keys';
import { ROLE_NAMES } from './role-names';

const COLUMNS: Column<KeyView>[] = [
  {
    name: 'Name',
    kind: 'main',
    cell: ({ name }) => (
      <strong>
        <bdi>{name}</bdi>
      </strong>
    ),
  },
  { name: 'Role', cell: ({ role }) => ROLE_NAMES[role] },
  { name: 'Last used', cell: (key) => <Time at={key.last_used_at} /> },
  { name: 'Made', kind: 'minor', cell: (key) => <Time at={key.created_at} /> },
  { name: 'Actions', kind: 'actions', cell: (key) => <Actions of={key} /> },
];

export function KeysPage() {
  const list = useApi('GET /keys', { query: { page: usePageNumber(), page_size: 50 } });
  const add = (
    <DialogButton look="primary" title="New key" content={(close) => <NewKeyForm close={close} />}>
      <Icon name="plus" />
      New key
    </DialogButton>
  );
  return (
    <Page title="Keys" lead="One for each person and program, beside the server's own admin key." actions={add}>
      <NewKeys />
      <Loaded query={list}>
        {(page) => (
          <div className="card flush">
            {page.total > 0 ? (
              <Table label="Keys" columns={COLUMNS} rows={page.keys} keyOf={({ id }) => id} />
            ) : (
              <Empty icon="keys" title="No keys yet">
                With a key of their own, people can do only what their role allows, and Activity names them.
              </Empty>
            )}
            <Pager of={page} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ of: { id, name } }: { of: KeyView }) {
  const isOwn = use(SignedIn)?.name === name;
  const revoke = async (): Promise<string> => {
    await call('DELETE /keys/{id}', { path: { id } });
    forgetNewKey(id);
    return `The key of ${name} is revoked.`;
  };
  return (
    <div className="actions">
      <a className="button" href={linkTo('activity', { tab: 'all', actor: name })}>
        Its changes
      </a>
      <ConfirmButton
        verb="Revoke"
        question={`Revoke the key of ${name}?`}
        consequence={`It stops working at once, for good.${isOwn ? ' It is your own, so you will be signed out.' : ''}`}
        action={revoke}
      />
    </div>
  );
}
