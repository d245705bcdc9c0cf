import { domainOfKey } from '../common/service-error.js';
import type { ServiceState } from './service-states.js';

/** Each label's value is a time series that Prometheus must keep, and a catalogue may have thousands of domains. */
export const MAX_NAMED_DOMAINS = 50;
/** Stands for all the rest. No host can have this name. */
export const OTHER_DOMAINS = '(other)';

export interface DomainFigures {
  domain: string;
  isDown: boolean;
  isThrottled: boolean;
  series: number;
  failedScans: number;
}

type SeriesCounts = Pick<DomainFigures, 'domain' | 'series' | 'failedScans'>;

/** Those in trouble are named first, and then the largest. A hold on a domain's images or chapters counts as its own. */
export function domainFigures(
  counts: readonly SeriesCounts[],
  held: readonly Pick<ServiceState, 'key' | 'state'>[],
): DomainFigures[] {
  const byDomain = new Map(counts.map((one) => [one.domain, { ...blank(one.domain), ...one }]));
  for (const { key, state } of held) {
    const domain = domainOfKey(key);
    if (domain === undefined) continue;
    const hold = { ...blank(domain), isDown: state === 'down', isThrottled: state === 'throttled' };
    byDomain.set(domain, add(byDomain.get(domain) ?? blank(domain), hold));
  }
  const ranked = [...byDomain.values()].sort(worstFirst);
  const rest = ranked.splice(MAX_NAMED_DOMAINS);
  return rest.length > 0 ? [...ranked, rest.reduce(add, blank(OTHER_DOMAINS))] : ranked;
}

function blank(domain: string): DomainFigures {
  return { domain, isDown: false, isThrottled: false, series: 0, failedScans: 0 };
}

function add(sum: DomainFigures, more: DomainFigures): DomainFigures {
  return {
    domain: sum.domain,
    isDown: sum.isDown || more.isDown,
    isThrottled: sum.isThrottled || more.isThrottled,
    series: sum.series + more.series,
    failedScans: sum.failedScans + more.failedScans,
  };
}

/** The order is total, so that every process of a fleet names the same domains. */
function worstFirst(a: DomainFigures, b: DomainFigures): number {
  return (
    Number(b.isDown) - Number(a.isDown) ||
    Number(b.failedScans > 0) - Number(a.failedScans > 0) ||
    Number(b.isThrottled) - Number(a.isThrottled) ||
    b.series - a.series ||
    (a.domain < b.domain ? -1 : 1)
  );
}
