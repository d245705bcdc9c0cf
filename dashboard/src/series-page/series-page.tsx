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
      </Page>
    );
  }
  return <Loaded query={detail}>{(series) => <Content series={series} path={`series/${id}`} />}</Loaded>;
}

function Content({ series, path }: { series: SeriesDetail; path: string }) {
  const isSettings = useRoute().params.get('tab') === 'settings';
  const hasFiles = useApi('GET /overview').data?.library === 'folder';
  const hasEdits = Object.keys(useEdits(series.id)[0]).length > 0 && !isSettings;
  const settingsLink = linkTo(path, { tab: 'settings' });
  const tabs = [
    { name: 'Chapters', href: linkTo(path), isCurrent: !isSettings },
    { name: `Settings and fallbacks${hasEdits ? ' (unsaved)' : ''}`, href: settingsLink, isCurrent: isSettings },
  ];
  return (
    <>
      <DocumentTitle title={series.series_title} />
      <SeriesHead series={series} hasFiles={hasFiles} />
      <SeriesState series={series} />
      <Tabs label="Parts of the series" tabs={tabs} />
      {isSettings ? (
        <SeriesSettings series={series} hasFiles={hasFiles} />
      ) : (
        <>
          {series.failed_tasks.length > 0 && <FailedChapters series={series} settingsLink={settingsLink} />}
          <ChapterMap series={series} hasFiles={hasFiles} />
          <Notices series={series} />
        </>
      )}
    </>
  );
}
