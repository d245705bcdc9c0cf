import type { Overview, ServiceState } from '../api/schema';
import { DomainState, holdOn } from '../domains/domain-state';
import { useAllDomains } from '../domains/use-all-domains';
import { count, formatNumber, serviceTitle } from '../format';
import { Badge } from '../ui/badge';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Row } from '../ui/row';
import { Storage } from './storage';

const DOMAINS_SHOWN = 8;
const STATES = {
  up: <Badge tone="good">Up</Badge>,
  down: <Badge tone="bad">Down</Badge>,
  throttled: <Badge tone="warn">Throttled</Badge>,
  paused: <Badge tone="warn">Paused</Badge>,
};

export function Health({ overview }: { overview: Overview }) {
  return (
    <div>
      <Card title="Health">
        <ul className="rows tight">
          {overview.services.map((service) => (
            <Row
              key={service.key}
              title={serviceTitle(service.name.replace(/^the /, ''))}
              actions={STATES[service.state]}
            >
              <Rotation service={service} />
            </Row>
          ))}
        </ul>
      </Card>
      {overview.library === 'folder' && <Storage overview={overview} />}
      <Domains held={overview.held_domains} />
    </div>
  );
}

function Rotation({ service: { keys, hosts } }: { service: ServiceState }) {
  const members = keys ?? hosts;
  if (!members) return null;
  return (
    <small>
      {members.filter((state) => state === 'ready').length} of {members.length} {keys ? 'keys' : 'hosts'} ready
    </small>
  );
}

function Domains({ held }: { held: ServiceState[] }) {
  const list = useAllDomains();
  const total = list.data?.length ?? 0;
  return (
    <Card
      title="Domains"
      actions={<a href="#/domains">{total > DOMAINS_SHOWN ? `All ${formatNumber(total)}` : 'Manage'}</a>}
    >
      <Loaded query={list}>
        {(domains) => {
          const isTroubled = (one: (typeof domains)[number]): number =>
            Number(!one.is_active || holdOn(one, held) !== undefined);
          const ranked = domains.toSorted((a, b) => isTroubled(b) - isTroubled(a) || b.series_count - a.series_count);
          return (
            <ul className="rows tight">
              {ranked.slice(0, DOMAINS_SHOWN).map((domain) => (
                <Row key={domain.domain} title={domain.domain} actions={<DomainState domain={domain} held={held} />}>
                  <small>{count(domain.series_count, 'series', 'series')}</small>
                </Row>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Card>
  );
}
