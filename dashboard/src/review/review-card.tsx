import type { ReactNode } from 'react';
import type { ComparedChapter, ReviewView } from '../api/schema';
import { formatRanges } from '../format';
import { SeriesLink } from '../series/series-link';
import { Badge } from '../ui/badge';
import { ActionButton } from '../ui/button';
import { ChapterInput } from '../ui/fields';
import { Form } from '../ui/form';
import { OutsideLink } from '../ui/outside-link';
import { Row } from '../ui/row';
import { Time } from '../ui/time';
import { approve, QUESTIONS, reject } from './answers';
import { SeePages } from './page-viewer';

interface Props {
  review: ReviewView;
  isOpen: boolean;
  hasFiles: boolean;
  checkbox: ReactNode;
}

export function ReviewCard({ review, isOpen, hasFiles, checkbox }: Props) {
  const { manga_id: id, registered_id: registeredId, series_title: title, chapter_numbers: numbers } = review;
  const { name, yes, no } = QUESTIONS[review.reason];
  return (
    <section className="card review" aria-label={`${title}: ${name}`}>
      <header>
        {checkbox}
        <h2>{registeredId ? <SeriesLink series={{ id: registeredId, series_title: title }} /> : <bdi>{title}</bdi>}</h2>
        <Badge tone={isOpen ? 'warn' : 'quiet'}>{name}</Badge>
        <small>
          <Time at={review.created_at} />
        </small>
      </header>
      <p>{review.message}</p>
      <p className="muted">
        {numbers.length > 0 ? `Held back: ${formatRanges(numbers)}` : 'No chapter is held back yet.'}
      </p>
      <div className="sides">
        <Side
          name="In the library"
          chapters={review.in_library}
          see={(number) => hasFiles && <SeePages id={id} number={number} from="library" />}
        />
        <Side
          name="At the source"
          chapters={review.at_source}
          see={(number) => isOpen && <SeePages id={id} number={number} from="source" />}
        />
      </div>
      <div className="actions">
        <ActionButton look="primary" action={() => approve(review)}>
          {yes}
        </ActionButton>
        {isOpen && <ActionButton action={() => reject(review)}>{no}</ActionButton>}
        {review.reason === 'wild_number' && registeredId && (
          <Form
            verb="Publish under this number"
            look="usual"
            isInline
            submit={(values) => approve(review, values.number('number'))}
          >
            <ChapterInput label="Its right number" placeholder="Number" name="number" required />
          </Form>
        )}
      </div>
    </section>
  );
}

function Side({
  name,
  chapters,
  see,
}: {
  name: string;
  chapters: ComparedChapter[];
  see: (number: number) => ReactNode;
}) {
  return (
    <div>
      <h3>{name}</h3>
      {chapters.length === 0 && <p className="muted">Nothing to compare.</p>}
      <ul className="rows tight" aria-label={name}>
        {chapters.map(({ chapter_number: number, title, chapter_url: url }) => {
          const label = <bdi>{title ?? `Chapter ${number}`}</bdi>;
          return (
            <Row
              key={`${number} ${url ?? ''}`}
              lead={<strong>{number}</strong>}
              title={url ? <OutsideLink url={url}>{label}</OutsideLink> : label}
              actions={see(number)}
            />
          );
        })}
      </ul>
    </div>
  );
}
