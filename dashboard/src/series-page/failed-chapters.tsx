import type { SeriesDetail } from '../api/schema';
import { count } from '../format';
import { amend, retryChapters } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { Card } from '../ui/layout';
import { Only } from '../ui/only';
import { OutsideLink } from '../ui/outside-link';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

export function FailedChapters({ series, settingsLink }: { series: SeriesDetail; settingsLink: string }) {
  const actions = (
    <>
      <Only>
        <a className="button" href={settingsLink}>
          Add a fallback
        </a>
      </Only>
      <ActionButton look="primary" action={() => retryChapters(series.id)}>
        Retry
      </ActionButton>
    </>
  );
  return (
    <Card title={count(series.failed_tasks.length, 'failed chapter')} actions={actions}>
      <Paged items={series.failed_tasks} size={5}>
        {(tasks) => (
          <ul className="rows">
            {tasks.map(({ chapter_number: number, chapter_url: url, error }) => (
              <Row
                key={number}
                title={<OutsideLink url={url}>Chapter {number}</OutsideLink>}
                actions={<IgnoreButton series={series} number={number} />}
              >
                <p className="bad-text">{error}</p>
              </Row>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

export function IgnoreButton({ series, number }: { series: SeriesDetail; number: number | string }) {
  const ignore = async (): Promise<string> => {
    await amend(series, (stored) => ({ ignored_chapters: [...stored.ignored_chapters, number] }));
    return `Chapter ${number} is ignored. The settings can undo that.`;
  };
  return (
    <ActionButton aria-label={`Ignore chapter ${number}`} action={ignore}>
      Ignore
    </ActionButton>
  );
}
