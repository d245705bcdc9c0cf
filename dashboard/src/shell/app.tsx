import { useQuery } from '@tanstack/react-query';
import { read } from '../api/client';
import { SignedIn } from '../api/roles';
import { session } from '../api/session';
import { useStore } from '../store';
import { Toasts } from '../ui/toasts';
import { Shell } from './shell';
import { SignIn } from './sign-in';

const ASK_AGAIN_MS = 2000;

export function App() {
  const { key, wasRefused = false } = useStore(session);
  return key === null ? <SignIn wasRefused={wasRefused} /> : <Session />;
}

function Session() {
  // A key keeps its name and role for life, so one answer is enough.
  const { data: identity, isFetched } = useQuery({
    queryKey: ['identity'],
    queryFn: ({ signal }) => read('GET /me', { signal }),
    staleTime: Infinity,
    refetchInterval: ({ state }) => (state.data ? false : ASK_AGAIN_MS),
  });
  if (!isFetched) return null;
  return (
    <SignedIn value={identity}>
      <Shell />
      <Toasts />
    </SignedIn>
  );
}
