import type { EntryView } from '../api/schema';
import { count } from '../format';
import { Cover } from '../series/cover';
import { SeriesLink } from '../series/series-link';
import { Card, Empty } from '../ui/layout';
import { useNow } from '../ui/time';
import { groupsOf, localDayOf, nameOfDay, timeOfDay } from './days';
import { EntryPages } from './entry-pages';
import { TimelineButton } from './timeline';
import { usePublishedOn } from './use-published';

const NONE = (
  <div className="card">
    <Empty icon="series" title="No chapter has been published lately">
      Each one appears here as it reaches the library.
    </Empty>
  </div>
);

export function RecentChapters() {
  return (
    <EntryPages query={{ type: 'chapter.published', page_size: 100 }} empty={NONE}>
      {(entries) =>
        groupsOf(entries, ({ at }) => localDayOf(at)).map(([day, ofDay]) => <Day key={day} day={day} entries={ofDay} />)
      }
    </EntryPages>
  );
}

function Day({ day, entries }: { day: string; entries: EntryView[] }) {
  const total = Math.max(usePublishedOn(day) ?? 0, entries.length);
  const tally = count(total, 'chapter') + (total > entries.length ? `, ${entries.length} on this page` : '');
  return (
    <Card title={nameOfDay(day, useNow())} actions={<span className="muted">{tally}</span>}>
      <ul className="recent-chapters">
        {groupsOf(entries, ({ manga_id: id }) => id ?? '').map(([id, chapters]) => (
          <OfSeries key={id} id={id} chapters={chapters} />
        ))}
      </ul>
    </Card>
  );
}

function OfSeries({ id, chapters }: { id: string; chapters: EntryView[] }) {
  const [latest] = chapters;
  if (!latest) return null;
  const series = { id, series_title: latest.series_title ?? '' };
  return (
    <li>
      <Cover series={series} />
      <div>
        <SeriesLink series={series} />
        <small>
          {chapters.length > 1 ? `${chapters.length} chapters, the last at ` : 'At '}
          <time dateTime={latest.at}>{timeOfDay(latest.at)}</time>
        </small>
        <div className="actions">
          {chapters
            .toSorted((a, b) => (b.chapter_number ?? 0) - (a.chapter_number ?? 0))
            .map(({ id: key, chapter_number: number }) => (
              <TimelineButton key={key} series={series} number={number ?? 0}>
                {chapters.length > 1 ? number : `Chapter ${number ?? ''}`}
              </TimelineButton>
            ))}
        </div>
      </div>
    </li>
  );
}
