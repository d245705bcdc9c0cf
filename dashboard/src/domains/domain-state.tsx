import type { DomainView, ServiceState } from '../api/schema';
import { Badge } from '../ui/badge';

export function holdOn({ domain }: DomainView, held: ServiceState[]): ServiceState | undefined {
  return held.find(({ name }) => name === domain);
}

export function DomainState({ domain, held }: { domain: DomainView; held: ServiceState[] }) {
  if (!domain.is_active) return <Badge tone="quiet">Paused</Badge>;
  const hold = holdOn(domain, held);
  if (!hold) return <Badge tone="good">Up</Badge>;
  return hold.state === 'down' ? <Badge tone="bad">Down</Badge> : <Badge tone="warn">Throttled</Badge>;
}
