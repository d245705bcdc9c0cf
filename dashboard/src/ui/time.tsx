import { formatRelative } from '../format';
import { Store, useStore } from '../store';

const now = new Store(Date.now());
setInterval(() => now.set(Date.now()), 5000);

export const useNow = (): number => useStore(now);

export function Time({ at, otherwise = 'never' }: { at: string | null | undefined; otherwise?: string }) {
  const nowMs = useNow();
  if (!at) return <span className="muted">{otherwise}</span>;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {formatRelative(Date.parse(at), nowMs)}
    </time>
  );
}
