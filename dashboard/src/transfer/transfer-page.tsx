import { call } from '../api/client';
import { saveFile } from '../api/download';
import { useApi } from '../api/queries';
import { ActionButton } from '../ui/button';
import { Card, Page } from '../ui/layout';
import { Only } from '../ui/only';
import { Row } from '../ui/row';
import { ImportCard } from './import-card';
import { UnclaimedFolders } from './unclaimed-folders';

const today = (): string => new Date().toISOString().slice(0, 10);
const saveExport = async (): Promise<void> => saveFile(await call('GET /manga/export'), `series-${today()}.csv`);
const saveBackup = async (): Promise<void> => saveFile(await call('GET /backup'), `scraper-${today()}.db`);

export function TransferPage() {
  const { data: overview } = useApi('GET /overview');
  return (
    <Page title="Import and export">
      <Only>
        <ImportCard />
      </Only>
      <Card title="Export">
        <ul className="rows">
          <Row
            title="Every series, with its settings"
            actions={
              <ActionButton needs="viewer" action={saveExport}>
                Download CSV
              </ActionButton>
            }
          >
            <p className="muted">Opens in a spreadsheet, and imports back.</p>
          </Row>
          <Only needs="admin">
            <Row
              title="The whole database"
              actions={!overview?.is_fleet && <ActionButton action={saveBackup}>Download backup</ActionButton>}
            >
              <p className="muted">
                {overview?.is_fleet
                  ? 'The data is in PostgreSQL. Back it up with pg_dump.'
                  : 'A consistent copy, for the restore command. It holds the secrets of subscriptions, but no chapters.'}
              </p>
            </Row>
          </Only>
        </ul>
      </Card>
      {overview?.library === 'folder' && <UnclaimedFolders />}
    </Page>
  );
}
