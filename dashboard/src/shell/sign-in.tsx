import { ApiError, read } from '../api/client';
import { isAtLeast } from '../api/roles';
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
  const { name, role } = await read('GET /me', { key }).catch((cause: unknown) => {
    throw cause instanceof ApiError && cause.status === 401 ? new Error(WRONG_KEY, { cause }) : cause;
  });
  if (!isAtLeast(role, 'viewer')) {
    throw new Error(`The key "${name}" can only read metrics. Ask an admin for a viewer's or an editor's key.`);
  }
  signIn(key, values.isChecked('remember'));
}

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  return (
    <main className="sign-in">
      <DocumentTitle title="Sign in" />
      <Brand />
      <div className="card">
        <h1>Sign in</h1>
        {wasRefused && (
          <Callout tone="warn">The server no longer accepts your key. It was revoked or replaced.</Callout>
        )}
        <Form needs="viewer" verb="Sign in" submit={submit}>
          <Input
            label="API key"
            hint="Your own, or the one in ADMIN_API_KEY. If that is not set, the server prints a key at its first start."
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
