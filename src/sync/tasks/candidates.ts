import { domainOf } from '../../common/urls.js';
import type { Candidate } from '../../model/chapter.js';
import type { Task } from '../store/task.entity.js';

type Route = Pick<Task, 'candidates' | 'candidateIndex' | 'chapterUrl' | 'domain' | 'hasFallback'>;

/** The columns of a task that uses this one of its candidates. */
export function routeTo(candidates: Candidate[], candidateIndex: number): Route {
  const { url, seriesUrl } = candidateOf({ candidates, candidateIndex });
  const hasFallback = candidateIndex < candidates.length - 1;
  return { candidates, candidateIndex, chapterUrl: url, domain: domainOf(seriesUrl), hasFallback };
}

export function candidateOf({ candidates, candidateIndex }: Pick<Task, 'candidates' | 'candidateIndex'>): Candidate {
  const candidate = candidates[candidateIndex];
  if (!candidate) throw new Error('A task has no source to fetch from.');
  return candidate;
}

export function hasNewUrl(before: readonly Candidate[], now: readonly Candidate[]): boolean {
  return now.some(({ url }) => !before.some((known) => known.url === url));
}

export function urlsOf(candidates: readonly Candidate[]): string {
  return candidates.map(({ url }) => url).join(' ');
}
