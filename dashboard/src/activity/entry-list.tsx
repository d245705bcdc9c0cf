import { useState } from 'react';
import { call } from '../api/client';
import { useCan } from '../api/roles';
import type { EntryView } from '../api/schema';
import { count, messageOf } from '../format';
import { linkTo } from '../route';
import { SeriesLink } from '../series/series-link';
import { Badge } from '../ui/badge';
import { ActionButton, Button } from '../ui/button';
import { Callout } from '../ui/callout';
import { Changes } from '../ui/changes';
import { Card, Empty } from '../ui/layout';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';
import { useNow } from '../ui/time';
import { groupsOf, localDayOf, nameOfDay, timeOfDay } from './days';
import { EntryPages, type EntryQuery } from './entry-pages';
import { differenceOf, refusalInWords, sentenceOf, SETTINGS } from './entry-words';
import { TimelineButton } from './timeline';

/** The entries that match, by day. */
export function EntryList({ query, empty }: { query: EntryQuery; empty: string }) {
  const nowMs = useNow();
  const none = (
    <div className="card">
      <Empty icon="activity" title={empty} />
    </div>
  );
  return (
    <EntryPages query={{ ...query, page_size: 50 }} empty={none}>
      {(entries) =>
        groupsOf(entries, ({ at }) => localDayOf(at)).map(([day, ofDay]) => (
          <Card key={day} title={nameOfDay(day, nowMs)}>
            <Entries entries={ofDay} namesSeries={!query.manga_id} />
          </Card>
        ))
      }
    </EntryPages>
  );
}

function Entries({ entries, namesSeries }: { entries: EntryView[]; namesSeries: boolean }) {
  return (
    <ul className="rows entries">
      {entries.map((entry) => (
        <Entry key={entry.id} entry={entry} namesSeries={namesSeries} />
      ))}
    </ul>
  );
}

function Entry({ entry, namesSeries }: { entry: EntryView; namesSeries: boolean }) {
  const { id, at, type, actor, manga_id: mangaId, chapter_number: number, part_count: parts } = entry;
  const [isOpen, setOpen] = useState(false);
  const [refusals, setRefusals] = useState<string[]>([]);
  const canUndo = useCan(type === 'domain.changed' ? 'admin' : 'editor') && entry.can_undo;
  const series = mangaId === null ? null : { id: mangaId, series_title: entry.series_title ?? '' };
  const difference = differenceOf(entry);

  const undo = async (): Promise<string | undefined> => {
    setRefusals([]);
    try {
      const { undone, refused } = await call('POST /activity/{id}/undo', { path: { id } });
      setRefusals(refused.map(({ series_title: title, reason }) => `${title ?? 'A series'}: ${reason}`));
      return parts > 0 ? `Undid ${count(undone, 'change')}.` : 'It is undone.';
    } catch (error) {
      setRefusals([messageOf(error)]);
      return undefined;
    }
  };
  const title = (
    <>
      {series && namesSeries && <SeriesLink series={series} />} {sentenceOf(entry)}
    </>
  );
  const actions = (
    <>
      {entry.undone_at && <Badge tone="quiet">Undone</Badge>}
      {series && number !== null && type === 'chapter.published' && (
        <TimelineButton series={series} number={number}>
          Timeline
        </TimelineButton>
      )}
      {parts > 0 && (
        <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Hide them' : 'Show each'}
        </Button>
      )}
      {canUndo && <ActionButton action={undo}>Undo</ActionButton>}
    </>
  );
  const below = (
    <>
      {refusals.length > 0 && !entry.undone_at && <Refusals reasons={refusals} />}
      {isOpen && (
        <section className="parts" aria-label="Its parts">
          <EntryPages query={{ bulk_id: id, page_size: 10 }} empty={<p className="muted">They are no longer kept.</p>}>
            {(entries) => <Entries entries={entries} namesSeries />}
          </EntryPages>
        </section>
      )}
    </>
  );
  return (
    <Row title={title} actions={actions} below={below}>
      {difference && <Changes {...difference} words={SETTINGS} />}
      <small>
        <time dateTime={at}>{timeOfDay(at)}</time>
        {actor !== null && (
          <>
            , by{' '}
            <a href={linkTo('activity', { tab: 'all', actor })}>
              <bdi>{actor}</bdi>
            </a>
          </>
        )}
      </small>
    </Row>
  );
}

function Refusals({ reasons }: { reasons: string[] }) {
  return (
    <Callout tone="bad">
      <strong>Not undone.</strong>
      <Paged items={reasons} size={5}>
        {(shown) => shown.map((reason, index) => <p key={index}>{refusalInWords(reason)}</p>)}
      </Paged>
    </Callout>
  );
}
