import type { Overview } from '../api/schema';
import { count } from '../format';
import { linkTo } from '../route';
import { NEEDS_ATTENTION } from '../series/series-filter';
import type { Problem } from './problem';

/** What is left out of the library though nothing has failed. */
export function doubtProblems({ open_reviews: reviews, series_lacking_chapters: lacking }: Overview): Problem[] {
  const problems: Problem[] = [
    {
      key: 'reviews',
      tone: 'warn',
      title: `${count(reviews, 'question waits', 'questions wait')} for your answer`,
      cause: 'Doubtful chapters are held back until then.',
      remedy: (
        <a className="button" href={linkTo('review')}>
          Review
        </a>
      ),
      standsFor: reviews,
    },
    {
      key: 'lacking',
      tone: 'warn',
      title: `${count(lacking, 'series lacks', 'series lack')} chapters`,
      cause: 'Some are locked, have no number, or are listed by no source.',
      remedy: (
        <a className="button" href={linkTo('series', { status: NEEDS_ATTENTION })}>
          See which
        </a>
      ),
      standsFor: lacking,
    },
  ];
  return problems.filter(({ standsFor }) => standsFor !== 0);
}
