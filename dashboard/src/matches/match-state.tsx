import type { MatchView } from '../api/schema';
import { Badge } from '../ui/badge';

export function MatchState({ match: { status, waiting_for: wait, progress } }: { match: MatchView }) {
  if (status === 'running') return wait ? <Badge tone="warn">Waiting</Badge> : <Badge tone="busy">Searching</Badge>;
  if (status === 'cancelled') return <Badge tone="quiet">Cancelled</Badge>;
  if (progress.ready > 0) return <Badge tone="busy">Ready to apply</Badge>;
  return progress.applied > 0 ? <Badge tone="good">Applied</Badge> : <Badge tone="quiet">Searched</Badge>;
}
