import { useApi } from '../api/queries';
import type { ExpectedRelease } from '../api/schema';
import { usePageNumber } from '../route';
import { SeriesLink } from '../series/series-link';
import { Card, Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { Row } from '../ui/row';

/** A day with no time is the source's own, and no time zone may move it. */
function dayOf({ expected_at: at, has_time_of_day: hasTime }: ExpectedRelease): string {
  return new Date(at).toLocaleDateString('en', {
    weekday: 'long',
    month: 'short',
    day: 'numeric',
    timeZone: hasTime ? undefined : 'UTC',
  });
}

function describe({ expected_at: at, has_time_of_day: hasTime, last_chapter: last }: ExpectedRelease): string {
  const chapter = last === null ? 'The next chapter' : `Chapter ${Math.floor(last) + 1}`;
  return hasTime ? `${chapter}, at about ${new Date(at).toLocaleTimeString('en', { hour: 'numeric' })}` : chapter;
}

export function CalendarPage() {
  const calendar = useApi('GET /calendar', { query: { page: usePageNumber(), page_size: 100 } });
  return (
    <Page title="Calendar" lead="The chapters that are expected this week, by each series' rhythm so far.">
      <Loaded query={calendar}>
        {(page) => (
          <>
            {page.total === 0 && (
              <div className="card">
                <Empty icon="calendar" title="Nothing is expected this week">
                  A series appears here once five dated releases show a regular day.
                </Empty>
              </div>
            )}
            {[...new Set(page.releases.map(dayOf))].map((day) => (
              <Card key={day} title={day}>
                <ul className="rows">
                  {page.releases
                    .filter((release) => dayOf(release) === day)
                    .map((release) => (
                      <Row key={release.id} title={<SeriesLink series={release} />}>
                        {describe(release)}
                      </Row>
                    ))}
                </ul>
              </Card>
            ))}
            <Pager of={page} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
