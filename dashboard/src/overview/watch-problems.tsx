import type { Overview } from '../api/schema';
import { count } from '../format';
import { linkTo } from '../route';
import type { Problem } from './problem';

export function watchProblems({ failing_watches: domains }: Overview): Problem[] {
  if (domains.length === 0) return [];
  const title =
    domains.length === 1
      ? `The watch of ${domains.join()} is failing`
      : `${count(domains.length, 'watch is', 'watches are')} failing`;
  const remedy = (
    <a className="button" href={linkTo('domains')}>
      See why
    </a>
  );
  return [
    {
      key: 'watches',
      tone: 'warn',
      title,
      cause: 'Timed scans have taken over, so new chapters may come hours later.',
      remedy,
    },
  ];
}
