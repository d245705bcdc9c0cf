import { TimelineSummary } from '../activity/timeline';
import { call } from '../api/client';
import { useApi } from '../api/queries';
import type { ChapterView, SeriesDetail } from '../api/schema';
import { formatSize } from '../format';
import { SeePages } from '../review/page-viewer';
import { ActionButton } from '../ui/button';
import { Facts } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { OutsideLink } from '../ui/outside-link';
import { Time } from '../ui/time';
import { type Cell, STATUS_NAMES } from './chapter-cells';
import { IgnoreButton } from './failed-chapters';

interface Props {
  series: SeriesDetail;
  hasFiles: boolean;
}

export function ChapterDetail({ cell: { label, position, status }, ...props }: Props & { cell: Cell }) {
  if (position !== undefined) return <Listed position={position} {...props} />;
  if (status === 'ignored') {
    return (
      <p>
        <strong>Chapter {label}</strong> is listed by no source, and is not wanted.
      </p>
    );
  }
  return (
    <>
      <p>
        {' '}
        <strong>Chapter {label}</strong> is listed by no source. If another site has it, add that as a fallback.{' '}
      </p>
      <IgnoreButton series={props.series} number={label.includes('–') ? label.replace('–', '-') : Number(label)} />
    </>
  );
}

function Listed({ position, ...props }: Props & { position: number }) {
  const page = useApi('GET /manga/{id}/chapters', {
    path: { id: props.series.id },
    query: { page: position, page_size: 1 },
  });
  return (
    <Loaded query={page}>{({ chapters: [chapter] }) => chapter && <Chapter chapter={chapter} {...props} />}</Loaded>
  );
}

function Chapter({ chapter, series, hasFiles }: Props & { chapter: ChapterView }) {
  const { chapter_number: number, chapter_url: url, status } = chapter;
  const title = <bdi>{chapter.title ?? `Chapter ${number}`}</bdi>;
  const hasFile = status === 'present' || status === 'damaged';
  // A chapter in a volume has no file, size or pages of its own.
  const hasOwnFile = hasFile && chapter.size_bytes !== null;
  const facts = {
    [`Chapter ${number}`]: url ? <OutsideLink url={url}>{title}</OutsideLink> : title,
    Status: STATUS_NAMES[status],
    ...(chapter.groups.length > 0 && { 'Translated by': <bdi>{chapter.groups.join(', ')}</bdi> }),
    ...(chapter.page_count !== null && { Pages: chapter.page_count }),
    ...(chapter.size_bytes !== null && { Size: formatSize(chapter.size_bytes) }),
    ...(chapter.released_at && { Released: <Time at={chapter.released_at} /> }),
    ...(chapter.published_at && { Published: <Time at={chapter.published_at} /> }),
    ...(chapter.library_id && { [hasFiles ? 'File' : 'Id in the backend']: chapter.library_id }),
  };
  const refetch = async (): Promise<string> => {
    await call('POST /manga/{id}/chapters/{number}/refetch', { path: { id: series.id, number: String(number) } });
    return `Fetching chapter ${number} again. The old file stays until the new one is whole.`;
  };
  return (
    <>
      <div>
        <Facts facts={facts} />
        {chapter.error && <p className="bad-text">{chapter.error}</p>}
      </div>
      {hasOwnFile && <SeePages id={series.id} number={number} from="library" />}
      {status === 'held' && <SeePages id={series.id} number={number} from="source" />}
      {hasFile && hasFiles && <ActionButton action={refetch}>Fetch again</ActionButton>}
      {!hasFile && status !== 'ignored' && <IgnoreButton series={series} number={number} />}
      <TimelineSummary series={series} number={number} />
    </>
  );
}
