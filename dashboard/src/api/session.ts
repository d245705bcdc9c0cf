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

export function signOut({ wasRefused = false } = {}): void {
  writeStored('localStorage', 'key', null);
  writeStored('sessionStorage', 'key', null);
  session.set({ key: null, wasRefused });
}
