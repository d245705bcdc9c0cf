import { useApi } from '../api/queries';
import { useCan } from '../api/roles';
import type { SubscriptionView } from '../api/schema';
import { useEventNames } from '../api/set-up';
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
import { addressOf, EVENT_NAMES, FORMAT_NAMES, receiverOf, titleOf } from './names';
import { SavedNotices } from './saved-notices';
import { EditButton, TestButton, UnsubscribeButton } from './subscription-actions';
import { SubscriptionForm } from './subscription-form';

const MOST_NAMED = 5;

const COLUMNS: Column<SubscriptionView>[] = [
  { name: 'Receiver', kind: 'main', cell: (subscription) => <ReceiverCell subscription={subscription} /> },
  { name: 'Format', cell: ({ format }) => FORMAT_NAMES[format] },
  { name: 'State', cell: stateOf },
  { name: 'Last try', cell: (subscription) => <Time at={subscription.last_delivery?.at} /> },
];

const ADMIN_COLUMNS: Column<SubscriptionView>[] = [
  ...COLUMNS,
  {
    name: 'Actions',
    kind: 'actions',
    cell: (subscription) => (
      <div className="actions">
        <TestButton subscription={subscription} />
        <EditButton subscription={subscription} />
        <UnsubscribeButton subscription={subscription} />
      </div>
    ),
  },
];

export function SubscriptionsPage() {
  const list = useApi('GET /webhooks/subscriptions', { query: { page: usePageNumber() } });
  const mayChange = useCan('admin');
  const add = mayChange && (
    <DialogButton look="primary" title="New subscription" content={(close) => <SubscriptionForm close={close} />}>
      <Icon name="plus" />
      New subscription
    </DialogButton>
  );
  return (
    <Page title="Subscriptions" lead="Who is told of new chapters and of failures." actions={add}>
      <SavedNotices />
      <Loaded query={list}>
        {(page) => (
          <div className="card flush">
            {page.total > 0 ? (
              <Table
                label="Subscriptions"
                columns={mayChange ? ADMIN_COLUMNS : COLUMNS}
                rows={page.subscriptions}
                keyOf={({ id }) => id}
              />
            ) : (
              <Empty icon="subscriptions" title="Nobody is told yet">
                A subscription tells Discord, Telegram, ntfy, Gotify, Apprise or a program of your own.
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
  const { name, events, pending, last_delivery: last } = subscription;
  const offered = useEventNames(EVENT_NAMES, events);
  const hasAll = events.length === Object.keys(offered).length;
  return (
    <>
      <strong>{receiverOf(subscription)}</strong>
      <small>
        {name !== null && `${addressOf(subscription)} · `}
        {hasAll ? 'Every event' : events.map((type) => EVENT_NAMES[type]).join(', ')}
        {pending > 0 && ` · ${count(pending, 'event')} to deliver`}
      </small>
      <FilterLine subscription={subscription} />
      {last?.error && <small className="bad-text">{last.error}</small>}
    </>
  );
}

function FilterLine({ subscription: { tags, series } }: { subscription: SubscriptionView }) {
  const names = [...tags.map((tag) => `the tag "${tag}"`), ...series.map(titleOf)];
  const others = names.length - MOST_NAMED;
  if (names.length === 0) return null;
  return <small>{`Only ${names.slice(0, MOST_NAMED).join(', ')}${others > 0 ? ` and ${others} more` : ''}`}</small>;
}
