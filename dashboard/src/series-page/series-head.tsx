import type { SeriesDetail } from '../api/schema';
import { formatNumber, formatSize } from '../format';
import { goTo, linkTo } from '../route';
import { Cover } from '../series/cover';
import { DELETE_CONSEQUENCE, offerUndo, remove } from '../series/delete-series';
import { canScan, change, scan } from '../series/series-actions';
import { SeriesStatus } from '../series/series-status';
import { ActionButton } from '../ui/button';
import { ConfirmButton, DialogButton } from '../ui/dialog';
import { Facts } from '../ui/layout';
import { OutsideLink } from '../ui/outside-link';
import { Time } from '../ui/time';
import { RenameButton } from './rename-files';
import { Verification } from './verification';

export function SeriesHead({ series, hasFiles }: { series: SeriesDetail; hasFiles: boolean }) {
  const isAuto = series.auto_sync_enabled;
  const facts = {
    'In the library': formatNumber(series.backend_chapter_count),
    'At the source': formatNumber(series.source_chapter_count),
    'Last scan': <Time at={series.last_scanned_at} />,
    'Next scan': <Time at={series.next_scan_at} otherwise={isAuto && !series.blocked ? 'after this round' : 'none'} />,
    ...(series.size_bytes !== null && { Size: formatSize(series.size_bytes) }),
    ...(series.library_folder && { Folder: series.library_folder }),
  };
  const removeAndLeave = async (): Promise<void> => {
    await remove(series);
    goTo('series');
    offerUndo('The series is deleted.', [series]);
  };
  return (
    <header className="series-head">
      <Cover series={series} size="large" />
      <div>
        <h1>
          <bdi>{series.series_title}</bdi>
        </h1>
        <p className="byline">
          <SeriesStatus series={series} />
          <OutsideLink url={series.manga_url}>{series.source_domain}</OutsideLink>
          {series.authors.length > 0 && <bdi>{series.authors.join(', ')}</bdi>}
          {series.publication_status !== 'unknown' && <span className="capital">{series.publication_status}</span>}
        </p>
        {series.tags.length > 0 && (
          <p className="byline" role="group" aria-label="Tags">
            {series.tags.map((tag) => (
              <a key={tag} className="badge quiet" href={linkTo('series', { tag })}>
                <bdi>{tag}</bdi>
              </a>
            ))}
          </p>
        )}
        {series.description && <p className="description">{series.description}</p>}
      </div>
      <div className="series-rest">
        <Facts facts={facts} />
        <div className="actions">
          <ActionButton disabled={!canScan(series)} action={() => scan(series)}>
            Scan now
          </ActionButton>
          <ActionButton action={() => change(series, { auto_sync_enabled: !isAuto })}>
            {isAuto ? 'Pause scans' : 'Resume scans'}
          </ActionButton>
          {hasFiles && (
            <DialogButton title="Verify the files" content={(close) => <Verification id={series.id} close={close} />}>
              Verify
            </DialogButton>
          )}
          {series.size_bytes !== null && <RenameButton id={series.id} />}
          <ConfirmButton
            verb="Delete"
            question={`Delete ${series.series_title}?`}
            consequence={DELETE_CONSEQUENCE}
            action={removeAndLeave}
          />
        </div>
      </div>
    </header>
  );
}
