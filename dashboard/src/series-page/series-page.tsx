import { EntryList } from '../activity/entry-list';
import { ApiError } from '../api/client';
import { useApi } from '../api/queries';
import type { SeriesDetail } from '../api/schema';
import { linkTo, useRoute } from '../route';
import { DocumentTitle, Empty, Page, Tabs } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { ChapterMap } from './chapter-map';
import { FailedChapters } from './failed-chapters';
import { Notices } from './notices';
import { SeriesHead } from './series-head';
import { SeriesSettings } from './series-settings';
import { SeriesState } from './series-state';
import { useEdits } from './use-edits';

export function SeriesPage({ id }: { id: string }) {
  const detail = useApi('GET /manga/{id}', { path: { id } });
  if (detail.error instanceof ApiError && detail.error.status === 404) {
    return (
      <Page title="Not found">
        <Empty icon="search" title="This series is not registered">
          It may have been deleted. <a href="#/series">See all series</a>
        </Empty>
        <PastOf id={id} />
      </Page>
    );
  }
  return <Loaded query={detail}>{(series) => <Content series={series} path={`series/${id}`} />}</Loaded>;
}

/** A series that is deleted, or that only a job fetched, still has its history. */
function PastOf({ id }: { id: string }) {
  const { data } = useApi('GET /activity', { query: { manga_id: id, page_size: 1 } });
  return Boolean(data?.total) && <EntryList query={{ manga_id: id }} empty="Its history is no longer kept" />;
}

function Content({ series, path }: { series: SeriesDetail; path: string }) {
  const tab = useRoute().params.get('tab');
  const [isSettings, isHistory] = [tab === 'settings', tab === 'history'];
  const hasFiles = useApi('GET /overview').data?.library === 'folder';
  const hasEdits = Object.keys(useEdits(series.id)[0]).length > 0 && !isSettings;
  const settingsLink = linkTo(path, { tab: 'settings' });
  const tabs = [
    { name: 'Chapters', href: linkTo(path), isCurrent: !isSettings && !isHistory },
    { name: `Settings and fallbacks${hasEdits ? ' (unsaved)' : ''}`, href: settingsLink, isCurrent: isSettings },
    { name: 'History', href: linkTo(path, { tab: 'history' }), isCurrent: isHistory },
  ];
  return (
    <>
      <DocumentTitle title={series.series_title} />
      <SeriesHead series={series} hasFiles={hasFiles} />
      <SeriesState series={series} />
      <Tabs label="Parts of the series" tabs={tabs} />
      {isSettings && <SeriesSettings series={series} hasFiles={hasFiles} />}
      {isHistory && <EntryList query={{ manga_id: series.manga_id }} empty="Nothing has happened to it lately" />}
      {!isSettings && !isHistory && (
        <>
          {series.failed_tasks.length > 0 && <FailedChapters series={series} settingsLink={settingsLink} />}
          <ChapterMap series={series} hasFiles={hasFiles} />
          <Notices series={series} />
        </>
      )}
    </>
  );
}
