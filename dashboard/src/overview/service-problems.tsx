import { call } from '../api/client';
import type { Overview, ServiceState } from '../api/schema';
import { MoveButton } from '../domains/move-domain';
import { count, serviceTitle } from '../format';
import { ActionButton } from '../ui/button';
import { Time } from '../ui/time';
import type { Problem } from './problem';

/** These are told of new chapters. Nothing waits for them, and their deliveries keep their own schedule. */
const LISTENERS = ['cache-purge', 'komga', 'kavita', 'novu'];
/** No work can try these. Their remedy is in what they say. */
const OWN_STORAGE = ['database', 'backups'];
const DOMAINS_SHOWN = 4;

const pausedProblem = (finishing: number): Problem => ({
  key: 'paused',
  tone: 'warn',
  title: 'Publishing is paused',
  cause: `Scans go on, but nothing is fetched or published.${finishing > 0 ? ` ${count(finishing, 'step')} that cannot be stopped ${finishing === 1 ? 'is' : 'are'} still finishing.` : ''}`,
  remedy: (
    <ActionButton needs="admin" action={() => call('POST /resume')}>
      Resume
    </ActionButton>
  ),
});

const DOMAINS_LINK = (
  <a className="button" href="#/domains">
    Open domains
  </a>
);

async function probe(): Promise<string> {
  const { probing } = await call('POST /services/probe');
  return probing.length > 0 ? 'Trying again with the work that waits.' : 'No work waits for it any more.';
}

export function serviceProblems({
  paused,
  finishing,
  services,
  held_domains: domains,
  profile_problems,
}: Overview): Problem[] {
  // The operator's pause has its own row, and the pause that a batch job places is routine.
  const troubled = services.filter(({ state }) => state === 'down' || state === 'throttled');
  const more = domains.length - DOMAINS_SHOWN;
  return [
    ...(paused ? [pausedProblem(finishing)] : []),
    ...troubled.map((service) => holdProblem(service, false)),
    ...services.flatMap(refusedKeys),
    ...domains.slice(0, DOMAINS_SHOWN).map((domain) => holdProblem(domain, true)),
    ...(more > 0 ? [moreDomains(more)] : []),
    ...profile_problems.map((problem): Problem => ({
      key: problem,
      tone: 'bad',
      title: 'A site profile could not be loaded',
      cause: problem,
    })),
  ];
}

function holdProblem({ key, name, state, reason, detail, since, until }: ServiceState, isDomain: boolean): Problem {
  const said = [reason, detail].filter(Boolean).join(' ');
  if (state === 'paused') {
    const resume = () => call('PUT /domains/{domain}', { path: { domain: name }, body: { is_active: true } });
    return {
      key,
      tone: 'warn',
      title: `${name} is paused`,
      cause: 'Its scans and chapters wait.',
      remedy: (
        <ActionButton needs="admin" action={resume}>
          Resume
        </ActionButton>
      ),
    };
  }
  if (state !== 'down') {
    const cause = (
      <>
        {said} Work goes on <Time at={until} />.
      </>
    );
    return { key, tone: 'warn', title: `${serviceTitle(name)} is throttled`, cause, remedy: isDomain && DOMAINS_LINK };
  }
  const title = `${serviceTitle(name)} is down`;
  if (OWN_STORAGE.includes(key)) return { key, tone: 'bad', title: reason, cause: detail };
  if (LISTENERS.includes(key)) {
    return { key, tone: 'bad', title, cause: `${said} Check its address and key; calls are repeated.` };
  }
  const cause = (
    <>
      {said} It went down <Time at={since} />; work waits, and loses no attempts.
    </>
  );
  const remedy = (
    <>
      {key === `domain:${name}` && <MoveButton domain={name} />}
      <ActionButton action={probe}>Try now</ActionButton>
    </>
  );
  return { key, tone: 'bad', title, cause, remedy };
}

function refusedKeys({ key, name, state, keys = [] }: ServiceState): Problem[] {
  const positions = keys.flatMap((one, index) => (one === 'set_aside' ? index + 1 : []));
  if (positions.length === 0 || state === 'down') return [];
  const title = `${serviceTitle(name)} refuses key ${positions.join(', ')}`;
  return [
    {
      key: `${key} keys`,
      tone: 'warn',
      title,
      cause: 'The other keys are used. Correct the list in the settings, and restart.',
    },
  ];
}

function moreDomains(more: number): Problem {
  const title = `${count(more, 'more domain is', 'more domains are')} held up`;
  return { key: 'domains', tone: 'warn', title, cause: 'Their work waits.', remedy: DOMAINS_LINK, standsFor: more };
}
