import { useState } from 'react';
import { useApi } from '../api/queries';
import { MatchFoldersButton } from '../matches/ways-in';
import { linkTo } from '../route';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Only } from '../ui/only';
import { Pager } from '../ui/pager';
import { Row } from '../ui/row';

export function UnclaimedFolders() {
  const [page, setPage] = useState(1);
  const list = useApi('GET /library/unclaimed', { query: { page, page_size: 10 } });
  const adopt = (folder: string) => (
    <Only>
      <a className="button" href={linkTo('add', { folder })}>
        Give it a URL
      </a>
    </Only>
  );
  return (
    <Card title="Folders without a series" actions={Boolean(list.data?.total) && <MatchFoldersButton />}>
      <Loaded query={list}>
        {(found) => (
          <>
            <p className="muted">
              {found.total > 0
                ? 'Once a folder has its series, only the chapters that it lacks are fetched.'
                : 'None: every folder in the library belongs to a series.'}
            </p>
            <ul className="rows tight">
              {found.folders.map((folder) => (
                <Row key={folder} title={folder} actions={adopt(folder)} />
              ))}
            </ul>
            <Pager of={found} onTurn={setPage} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
