import { call } from '../api/client';
import { useCan } from '../api/roles';
import type { SubscriptionView } from '../api/schema';
import { ActionButton } from '../ui/button';
import { ConfirmButton, DialogButton } from '../ui/dialog';
import { receiverOf } from './names';
import { SubscriptionForm } from './subscription-form';

export function EditButton({ subscription }: { subscription: SubscriptionView }) {
  return (
    <DialogButton
      title={`Edit ${receiverOf(subscription)}`}
      content={(close) => <SubscriptionForm existing={subscription} close={close} />}
    >
      Edit
    </DialogButton>
  );
}

export function TestButton({ subscription: { id } }: { subscription: SubscriptionView }) {
  const mayTest = useCan('admin');
  const test = async (): Promise<string> => {
    const { succeeded, error } = await call('POST /webhooks/subscriptions/{id}/test', { path: { id } });
    if (!succeeded) throw new Error(`The test did not arrive. ${error ?? ''}`);
    return 'The test arrived.';
  };
  return mayTest && <ActionButton action={test}>Send a test</ActionButton>;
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
