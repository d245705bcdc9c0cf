import { session } from '../api/session';
import { useStore } from '../store';
import { Toasts } from '../ui/toasts';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export function App() {
  const { key, wasRefused = false } = useStore(session);
  if (key === null) return <SignIn wasRefused={wasRefused} />;
  return (
    <>
      <Shell />
      <Toasts />
    </>
  );
}
