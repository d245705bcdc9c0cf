import { use, useEffect, useState } from 'react';
import { call } from '../api/client';
import type { Connection } from '../api/live';
import { useApi } from '../api/queries';
import { isAtLeast, SignedIn, useRole } from '../api/roles';
import { signOut } from '../api/session';
import { useSetUp } from '../api/set-up';
import { count, formatNumber } from '../format';
import { ROLE_NAMES } from '../keys/role-names';
import { linkTo } from '../route';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Icon } from '../ui/icon';
import { Switch } from '../ui/switch';
import { Brand } from './brand';
import { roleFor, SECTIONS } from './pages';
import { ThemeChoice } from './theme-choice';

const CONNECTIONS = {
  connecting: <Badge tone="quiet">Connecting</Badge>,
  live: <Badge tone="good">Live</Badge>,
  lost: <Badge tone="warn">Reconnecting</Badge>,
};

async function setPaused(isPaused: boolean): Promise<string> {
  await call(isPaused ? 'POST /pause' : 'POST /resume');
  return isPaused ? 'Publishing is paused. Scans go on.' : 'Publishing goes on.';
}

/** On a phone it is a bar, whose menu opens on demand. */
export function Sidebar({ path, connection }: { path: string; connection: Connection }) {
  const { data: overview } = useApi('GET /overview');
  const [identity, role] = [use(SignedIn), useRole()];
  const setUp = useSetUp();
  const sections = SECTIONS.filter(
    (section) => isAtLeast(role, roleFor(section.path)) && (!section.listedIf || setUp[section.listedIf]),
  );
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const close = (event: Event): void => {
      const isInMenu =
        event.type === 'click' &&
        event.target instanceof Element &&
        (!event.target.isConnected || event.target.closest('.sidebar') !== null);
      if (event instanceof KeyboardEvent ? event.key === 'Escape' : !isInMenu) setOpen(false);
    };
    const listening = new AbortController();
    for (const type of ['hashchange', 'click', 'keydown']) addEventListener(type, close, listening);
    return () => listening.abort();
  }, []);
  const tallies: Record<string, [value: number, meaning: string]> = overview
    ? {
        series: [overview.series.error, `${count(overview.series.error, 'series', 'series')} failed`],
        review: [overview.open_reviews, count(overview.open_reviews, 'open question')],
      }
    : {};
  return (
    <header className="sidebar" data-open={isOpen}>
      <Brand />
      {overview?.paused && role !== 'admin' && <Badge tone="warn">Publishing paused</Badge>}
      {overview && role === 'admin' && (
        <Switch label="Publishing" isOn={!overview.paused} toggle={() => setPaused(!overview.paused)}>
          {overview.paused ? 'Paused' : 'Publishing'}
        </Switch>
      )}
      <Button look="plain" aria-label="Menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={isOpen ? 'close' : 'menu'} />
      </Button>
      <nav aria-label="Sections">
        {sections.map((section) => (
          <a
            key={section.path}
            href={linkTo(section.path)}
            aria-current={path.split('/')[0] === section.path ? 'page' : undefined}
            onClick={() => setOpen(false)}
          >
            <Icon name={section.icon} />
            {section.name}
            <Tally of={tallies[section.path]} />
          </a>
        ))}
      </nav>
      <footer>
        {identity && (
          <div role="group" aria-label="Signed in as">
            <strong className="one-line" title={identity.name}>
              <bdi>{identity.name}</bdi>
            </strong>
            <small>{ROLE_NAMES[identity.role]}</small>
          </div>
        )}
        <div>
          {CONNECTIONS[connection]}
          {overview && <small>v{overview.version}</small>}
        </div>
        <ThemeChoice />
        <div>
          <a href="docs" target="_blank" rel="noreferrer">
            API docs
          </a>
          <Button look="plain" onClick={() => signOut()}>
            Sign out
          </Button>
        </div>
      </footer>
    </header>
  );
}

function Tally({ of: [value, meaning] = [0, ''] }: { of?: [number, string] }) {
  return (
    value > 0 && (
      <span className="tally" title={meaning}>
        {formatNumber(value)}
      </span>
    )
  );
}
