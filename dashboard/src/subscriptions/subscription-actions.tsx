import { call } from '../api/client';
import type { SubscriptionView } from '../api/schema';
import { ActionButton } from '../ui/button';
import { ConfirmButton } from '../ui/dialog';

/** The rest of a webhook's URL is often its secret, so it is kept off the screen but for its end. */
export function receiverOf({ url }: SubscriptionView): string {
  const { host, pathname } = new URL(url);
  return pathname.length > 1 ? `${host}/…${pathname.slice(1).slice(-4)}` : host;
}

export function TestButton({ subscription: { id } }: { subscription: SubscriptionView }) {
  const test = async (): Promise<string> => {
    const { succeeded, error } = await call('POST /webhooks/subscriptions/{id}/test', { path: { id } });
    if (!succeeded) throw new Error(`The test did not arrive. ${error ?? ''}`);
    return 'The test arrived.';
  };
  return <ActionButton action={test}>Send a test</ActionButton>;
}

export function UnsubscribeButton({ subscription }: { subscription: SubscriptionView }) {
  return (
    <ConfirmButton
      verb="Delete"
      question={`Delete the subscription of ${receiverOf(subscription)}?`}
      consequence="It gets no more events, including those that it is still owed."
      action={() => call('DELETE /webhooks/subscriptions/{id}', { path: { id: subscription.id } })}
    />
  );
}
