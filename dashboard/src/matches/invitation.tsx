import { useApi } from '../api/queries';
import { count } from '../format';
import { linkTo } from '../route';
import { Card } from '../ui/layout';
import { LooseFiles } from './loose-files';
import { nameOf } from './names';
import { MatchFoldersButton } from './ways-in';

/** What a library with no series offers first: a match that was begun, or the folders that are there. */
export function Invitation() {
  const { data: overview } = useApi('GET /overview');
  const { data: earlier } = useApi('GET /matches', { query: { page_size: 1 } });
  const begun = earlier?.matches.find(({ status, progress }) => status === 'running' || progress.ready > 0);
  const open = begun && (
    <a className="button primary" href={linkTo(`matches/${begun.id}`)}>
      Go on with it
    </a>
  );
  return (
    <>
      {begun && (
        <Card title="A collection is on its way" actions={open}>
          <p className="muted">
            {nameOf(begun)}: {count(begun.progress.ready, 'series is', 'series are')} ready to add.
          </p>
        </Card>
      )}
      {overview?.library === 'folder' && earlier && begun?.kind !== 'folders' && <FoundFolders />}
      {overview?.library === 'folder' && <LooseFiles />}
    </>
  );
}

function FoundFolders() {
  const total = useApi('GET /library/unclaimed', { query: { page_size: 1 } }).data?.total;
  if (!total) return null;
  return (
    <Card
      title={`${count(total, 'folder was', 'folders were')} found in your library`}
      actions={<MatchFoldersButton />}
    >
      <p className="muted">
        Each is looked up by its name and its files, and you see the matches before anything is added. Only the chapters
        that a folder lacks are fetched.
      </p>
    </Card>
  );
}
