import { useApi } from '../api/queries';
import type { SubscriptionView } from '../api/schema';
import { count } from '../format';
import { usePageNumber } from '../route';
import { Badge } from '../ui/badge';
import { DialogButton } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { EVENT_NAMES, FORMAT_NAMES } from './names';
import { NewSubscription } from './new-subscription';
import { receiverOf, TestButton, UnsubscribeButton } from './subscription-actions';

const COLUMNS: Column<SubscriptionView>[] = [
  { name: 'Receiver', kind: 'main', cell: (subscription) => <ReceiverCell subscription={subscription} /> },
  { name: 'Format', cell: ({ format }) => FORMAT_NAMES[format] },
  { name: 'State', cell: stateOf },
  { name: 'Last try', cell: (subscription) => <Time at={subscription.last_delivery?.at} /> },
  {
    name: 'Actions',
    kind: 'actions',
    cell: (subscription) => (
      <div className="actions">
        <TestButton subscription={subscription} />
        <UnsubscribeButton subscription={subscription} />
      </div>
    ),
  },
];

export function SubscriptionsPage() {
  const list = useApi('GET /webhooks/subscriptions', { query: { page: usePageNumber() } });
  const add = (
    <DialogButton look="primary" title="New subscription" content={(close) => <NewSubscription close={close} />}>
      <Icon name="plus" />
      New subscription
    </DialogButton>
  );
  return (
    <Page title="Subscriptions" lead="Who is told of new chapters and of failures." actions={add}>
      <Loaded query={list}>
        {(page) => (
          <div className="card flush">
            {page.total > 0 ? (
              <Table label="Subscriptions" columns={COLUMNS} rows={page.subscriptions} keyOf={({ id }) => id} />
            ) : (
              <Empty icon="subscriptions" title="Nobody is told yet">
                Subscribe a Discord channel, an ntfy topic or a service of your own.
              </Empty>
            )}
            <Pager of={page} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function stateOf({ disabled, last_delivery: last }: SubscriptionView) {
  if (disabled) return <Badge tone="bad">Off until a test arrives</Badge>;
  if (!last) return <Badge tone="quiet">Untried</Badge>;
  return last.succeeded ? <Badge tone="good">Delivered</Badge> : <Badge tone="bad">Failing</Badge>;
}

function ReceiverCell({ subscription }: { subscription: SubscriptionView }) {
  const { events, pending, last_delivery: last } = subscription;
  const hasAll = events.length === Object.keys(EVENT_NAMES).length;
  return (
    <>
      <strong>{receiverOf(subscription)}</strong>
      <small>
        {hasAll ? 'Every event' : events.map((type) => EVENT_NAMES[type]).join(', ')}
        {pending > 0 && ` · ${count(pending, 'event')} to deliver`}
      </small>
      {last?.error && <small className="bad-text">{last.error}</small>}
    </>
  );
}
