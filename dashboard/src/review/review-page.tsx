import { useApi } from '../api/queries';
import type { ReviewView } from '../api/schema';
import { count } from '../format';
import { linkTo, usePageNumber, useRoute } from '../route';
import { ActionButton, Button } from '../ui/button';
import { applyToEach } from '../ui/apply-to-each';
import { Empty, Page, Tabs } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Only } from '../ui/only';
import { Pager } from '../ui/pager';
import { useSelection } from '../ui/use-selection';
import { approve, reject } from './answers';
import { ReviewCard } from './review-card';

export function ReviewPage() {
  const { params } = useRoute();
  const [isOpen, series] = [params.get('state') !== 'rejected', params.get('series') ?? undefined];
  const list = useApi('GET /reviews', {
    query: { state: isOpen ? 'open' : 'rejected', manga_id: series, page: usePageNumber() },
  });
  const tabs = [
    { name: 'Open', href: linkTo('review', { series }), isCurrent: isOpen },
    { name: 'Rejected', href: linkTo('review', { series, state: 'rejected' }), isCurrent: !isOpen },
  ];
  return (
    <Page
      title="Review"
      lead="Chapters that are not published until you have answered."
      actions={series && <a href={linkTo('review')}>Show all series</a>}
    >
      <Tabs label="Questions" tabs={tabs} />
      <Loaded query={list}>
        {(page) => (
          <>
            {page.total > 0 ? (
              <Reviews key={String(isOpen)} reviews={page.reviews} isOpen={isOpen} />
            ) : (
              <Empty icon="review" title={isOpen ? 'No questions' : 'Nothing is rejected'}>
                A question comes when a source renumbers, posts a placeholder or seems to show another series.
              </Empty>
            )}
            <Pager of={page} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Reviews({ reviews, isOpen }: { reviews: ReviewView[]; isOpen: boolean }) {
  const hasFiles = useApi('GET /overview').data?.library === 'folder';
  const { selected, clear, all, one } = useSelection(reviews);
  const answer = (step: (review: ReviewView) => Promise<unknown>, done: string) => () =>
    applyToEach(selected, step, (total) => `${done} ${count(total, 'question')}.`);
  return (
    <>
      <Only>
        <label className="checkbox">
          <input type="checkbox" {...all} />
          Select all on this page
        </label>
      </Only>
      {reviews.map((review) => (
        <ReviewCard
          key={review.id}
          review={review}
          isOpen={isOpen}
          hasFiles={hasFiles}
          checkbox={
            <Only>
              <input type="checkbox" aria-label={`Select ${review.series_title}`} {...one(review.id)} />
            </Only>
          }
        />
      ))}
      {selected.length > 0 && (
        <div className="selection" role="group" aria-label="Selection">
          <strong>{selected.length} selected</strong>
          <div className="actions">
            <ActionButton action={answer(approve, 'Approved')}>Approve</ActionButton>
            {isOpen && <ActionButton action={answer(reject, 'Rejected')}>Reject</ActionButton>}
            <Button look="plain" onClick={clear}>
              Clear
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
