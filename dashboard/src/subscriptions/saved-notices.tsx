import type { ChangedSubscription } from '../api/schema';
import { session } from '../api/session';
import { Store, useStore } from '../store';
import { Button } from '../ui/button';
import { Callout } from '../ui/callout';
import { Input } from '../ui/fields';
import { Card } from '../ui/layout';
import { receiverOf } from './names';

/** Kept outside the dialog and the page, since either may be left before the only reply with the secret comes. */
const unread = new Store<ChangedSubscription[]>([]);

session.subscribe(() => unread.set([]));

/** Gives the text that says what was done. */
export async function noteWhenSaved(saving: Promise<ChangedSubscription>): Promise<string | undefined> {
  const { key } = session.get();
  const saved = await saving;
  if (session.get().key !== key) return undefined;
  // The other formats are not signed.
  const secret = saved.format === 'standard' ? saved.secret : undefined;
  if (secret || saved.warnings.length > 0) unread.set([...unread.get(), { ...saved, secret }]);
  return `Saved ${receiverOf(saved)}.${secret ? ' Copy its secret from the Subscriptions page.' : ''}`;
}

/** The secrets and warnings of what was saved, each until it is dismissed. */
export function SavedNotices() {
  return useStore(unread).map((saved, index) => (
    <Card key={`${saved.id} ${index}`} title={receiverOf(saved)}>
      <div className="form">
        {saved.warnings.map((warning) => (
          <Callout key={warning} tone="warn">
            {warning}
          </Callout>
        ))}
        {saved.secret && (
          <Input
            label="Signing secret"
            hint="Copy it now: it is shown this once. The receiver checks each delivery's signature with it."
            value={saved.secret}
            readOnly
            onFocus={({ target }) => target.select()}
          />
        )}
        <div className="actions">
          <Button look="primary" onClick={() => unread.set(unread.get().filter((other) => other !== saved))}>
            Done
          </Button>
        </div>
      </div>
    </Card>
  ));
}
