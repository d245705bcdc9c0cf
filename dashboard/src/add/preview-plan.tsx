import type { Preview, PreviewChapter } from '../api/schema';
import { formatRanges, withoutApiAdvice } from '../format';
import { Badge } from '../ui/badge';
import { Callout } from '../ui/callout';
import { Paged } from '../ui/paged';
import { type Column, Table } from '../ui/table';

const NOTICES_SHOWN = 5;

/** What a scan would do with each entry. */
export function PreviewPlan({ preview }: { preview: Preview }) {
  const { would_fetch: wanted, would_move: moves, in_library: present, notices, reviews } = preview;
  const fate = ({ chapter_number: number, chapter_url: url }: PreviewChapter) => {
    if (number === null) return <Badge tone="warn">No number</Badge>;
    if (reviews.some((review) => review.chapter_urls.includes(url))) return <Badge tone="warn">To review</Badge>;
    const move = moves.find(({ to }) => to === number);
    if (move) return <Badge tone="busy">Renamed from {move.from}</Badge>;
    if (present.includes(number)) return <Badge tone="good">In the library</Badge>;
    return wanted.includes(number) ? <Badge tone="busy">To fetch</Badge> : <Badge tone="quiet">Left out</Badge>;
  };
  const columns: Column<PreviewChapter>[] = [
    { name: 'Chapter', kind: 'main', cell: ({ title }) => <bdi>{title ?? 'Untitled'}</bdi> },
    { name: 'Number', cell: (chapter) => chapter.chapter_number ?? '–' },
    { name: 'Released', kind: 'minor', cell: (chapter) => chapter.released_at?.slice(0, 10) ?? '–' },
    { name: 'Plan', cell: fate },
  ];
  return (
    <>
      {reviews.map(({ message, chapter_numbers: numbers }) => (
        <Callout key={message} tone="warn">
          <strong>You will be asked{numbers.length > 0 && ` about ${formatRanges(numbers, 4)}`}:</strong> {message}
        </Callout>
      ))}
      {notices.length > 0 && (
        <Callout tone="warn">
          {notices.slice(0, NOTICES_SHOWN).map(({ message }, index) => (
            <p key={index}>{withoutApiAdvice(message)}</p>
          ))}
          <p className="muted">The series&apos; page will list every notice, with ways to settle them.</p>
        </Callout>
      )}
      {preview.chapters.length > 0 && (
        <Paged items={preview.chapters}>
          {(rows) => <Table label="Chapters" columns={columns} rows={rows} keyOf={(row) => row.chapter_url} />}
        </Paged>
      )}
    </>
  );
}
