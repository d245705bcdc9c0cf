import type { Preview, PreviewChapter } from '../api/schema';
import { count, formatNumber, formatRanges } from '../format';
import { linkTo } from '../route';
import { initialOf } from '../series/cover';
import { Badge } from '../ui/badge';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Facts } from '../ui/layout';
import { Paged } from '../ui/paged';
import { type Column, Table } from '../ui/table';
import type { Action } from '../ui/use-action';
import { SelectorMatches } from './selector-matches';

const NOTICES_SHOWN = 5;

export function PreviewCard({ preview, add }: { preview: Preview; add: Action }) {
  const { would_fetch: wanted, in_library: held, notices } = preview;
  const fate = ({ chapter_number: number }: PreviewChapter) => {
    if (number === null) return <Badge tone="warn">No number</Badge>;
    if (held.includes(number)) return <Badge tone="good">In the library</Badge>;
    return wanted.includes(number) ? <Badge tone="busy">To fetch</Badge> : <Badge tone="quiet">Left out</Badge>;
  };
  const columns: Column<PreviewChapter>[] = [
    { name: 'Chapter', kind: 'main', cell: ({ title }) => <bdi>{title ?? 'Untitled'}</bdi> },
    { name: 'Number', cell: (chapter) => chapter.chapter_number ?? '–' },
    { name: 'Released', kind: 'minor', cell: (chapter) => chapter.released_at?.slice(0, 10) ?? '–' },
    { name: 'Plan', cell: fate },
  ];
  const facts = {
    'At the source': count(preview.chapters.length, 'chapter'),
    'In the library': formatNumber(held.length),
    'To fetch': wanted.length > 0 ? formatRanges(wanted, 4) : 'Nothing',
    'Read as': preview.profile ?? preview.source,
  };

  return (
    <section className="card" aria-label="Preview">
      <div className="series-head">
        <span className="cover large">
          {preview.cover ? <img src={preview.cover} alt="Cover" /> : initialOf(preview.series_title)}
        </span>
        <div>
          <h2>
            <bdi>{preview.series_title}</bdi>
          </h2>
          {preview.description && <p className="description">{preview.description}</p>}
        </div>
        <div className="series-rest">
          <Facts facts={facts} />
          <div className="actions">
            {preview.registered_id ? (
              <a className="button primary" href={linkTo(`series/${preview.registered_id}`)}>
                Already added: open it
              </a>
            ) : (
              <ActionButton look="primary" action={add}>
                {wanted.length > 0 ? `Add and fetch ${count(wanted.length, 'chapter')}` : 'Add and watch for chapters'}
              </ActionButton>
            )}
          </div>
        </div>
      </div>
      {preview.page_error && (
        <Callout tone="bad">No pages were found for a sample chapter. {preview.page_error}</Callout>
      )}
      {notices.length > 0 && (
        <Callout tone="warn">
          {notices.slice(0, NOTICES_SHOWN).map(({ message }, index) => (
            <p key={index}>{message}</p>
          ))}
          <p className="muted">The series&apos; page will list every notice, with ways to settle them.</p>
        </Callout>
      )}
      {preview.chapters.length > 0 && (
        <Paged items={preview.chapters}>
          {(rows) => <Table label="Chapters" columns={columns} rows={rows} keyOf={(row) => row.chapter_url} />}
        </Paged>
      )}
      <SelectorMatches {...preview} isOpen={preview.page_error !== null} />
    </section>
  );
}
