import { ApiError, read } from '../api/client';
import { signIn } from '../api/session';
import { Callout } from '../ui/callout';
import { Checkbox, Input } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { DocumentTitle } from '../ui/layout';
import { Brand } from './brand';

const WRONG_KEY = 'That is not the key. Check it for missing characters.';

async function submit(values: FormValues): Promise<void> {
  const key = values.text('key') ?? '';
  // A header can hold nothing else.
  if (!/^[ -ÿ]+$/.test(key)) throw new Error(WRONG_KEY);
  await read('GET /overview', { key }).catch((cause: unknown) => {
    throw cause instanceof ApiError && cause.status === 401 ? new Error(WRONG_KEY, { cause }) : cause;
  });
  signIn(key, values.isChecked('remember'));
}

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  return (
    <main className="sign-in">
      <DocumentTitle title="Sign in" />
      <Brand />
      <div className="card">
        <h1>Sign in</h1>
        {wasRefused && <Callout tone="warn">The server no longer accepts your key. Sign in with the new one.</Callout>}
        <Form verb="Sign in" submit={submit}>
          <Input
            label="API key"
            hint="The one in ADMIN_API_KEY. If that is not set, the server prints its key when it starts."
            name="key"
            type="password"
            autoComplete="current-password"
            required
            autoFocus
          />
          <Checkbox label="Stay signed in on this device" name="remember" />
        </Form>
      </div>
    </main>
  );
}
