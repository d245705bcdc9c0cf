import { readStored, writeStored } from '../storage';
import { Store } from '../store';

interface Session {
  key: string | null;
  /** The server stopped accepting the key that was in use. */
  wasRefused?: boolean;
}

export const session = new Store<Session>({
  key: readStored('sessionStorage', 'key') ?? readStored('localStorage', 'key'),
});

export function signIn(key: string, remember: boolean): void {
  writeStored(remember ? 'localStorage' : 'sessionStorage', 'key', key);
  session.set({ key });
}

/** Two servers may share an origin under different sub-paths. */
const otherTabs = new BroadcastChannel(`scraper-worker:${location.pathname}:sign-out`);
otherTabs.onmessage = () => forget(false);

/** Another tab may have a key that is still good, so a refusal is not passed on. */
export function signOut({ wasRefused = false } = {}): void {
  if (!wasRefused) otherTabs.postMessage(null);
  forget(wasRefused);
}

function forget(wasRefused: boolean): void {
  writeStored('localStorage', 'key', null);
  writeStored('sessionStorage', 'key', null);
  session.set({ key: null, wasRefused });
}
