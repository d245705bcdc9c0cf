import { useApi } from '../api/queries';
import type { NewSeries, SeriesDetail } from '../api/schema';
import { count } from '../format';
import { goTo, linkTo } from '../route';
import { change } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Loaded } from '../ui/loaded';

/** For a series that is registered already. It gets the folder, and the other options that the preview was made with. */
export function GiveFolder({ id, body }: { id: string; body: NewSeries }) {
  const give = async (series: SeriesDetail): Promise<string> => {
    const options = { ...body, manga_url: undefined, manga_id: undefined };
    await change(series, options);
    goTo(`series/${id}`);
    return 'The series has the folder.';
  };
  return (
    <Loaded query={useApi('GET /manga/{id}', { path: { id } })}>
      {(series) => {
        const { library_folder: own, backend_chapter_count: held } = series;
        const leavesFiles = own !== null && own !== body.folder && held > 0;
        return (
          <>
            {leavesFiles ? (
              <Callout tone="warn">
                This series is already added, and has {count(held, 'chapter')} in “{own}”. Those files would be left
                behind, and what “{body.folder}” lacks would be fetched again. To keep both, put them in one folder
                first.
              </Callout>
            ) : (
              <p>This series is already added.</p>
            )}
            <div className="actions">
              <ActionButton look={leavesFiles ? 'usual' : 'primary'} action={() => give(series)}>
                Give it this folder
              </ActionButton>
              <a className="button" href={linkTo(`series/${id}`)}>
                Open it
              </a>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
