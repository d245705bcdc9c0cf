import { useRef } from 'react';
import { useApi } from '../api/queries';
import { useAllDomains } from '../domains/use-all-domains';
import { count } from '../format';
import { ActionButton } from '../ui/button';
import { Input, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { LooseFiles } from './loose-files';
import { OtherSourceForm } from './other-source-form';
import { startMatch } from './start-match';

const MAX_FILE_BYTES = 100 * 1024 * 1024;

export function WaysIn() {
  const { data: overview } = useApi('GET /overview');
  const hasSeries = useAllDomains().data?.some(({ series_count: total }) => total > 0);
  return (
    <>
      {overview?.library === 'folder' && <Folders />}
      {overview?.library === 'folder' && <LooseFiles />}
      <div className="ways-in">
        <Card title="Titles">
          <Form verb="Find these titles" look="usual" submit={startWithTitles}>
            <TextArea label="Titles, one a line" name="titles" placeholder={'Salt and Crow\nNight Tram'} required />
          </Form>
        </Card>
        <Card title="A backup or an export">
          <FileForm />
        </Card>
        <Card title="A MangaDex list">
          <Form
            verb="Read the list"
            look="usual"
            submit={(values) => startMatch({ list_url: values.text('list_url') })}
          >
            <Input
              label="Address of the list"
              hint="It must be public."
              name="list_url"
              inputMode="url"
              placeholder="https://mangadex.org/list/…"
              required
            />
          </Form>
        </Card>
        {hasSeries && (
          <Card title="Another source for a site's series">
            <OtherSourceForm />
          </Card>
        )}
      </div>
    </>
  );
}

async function startWithTitles(values: FormValues): Promise<void> {
  const titles = values.list('titles');
  if (titles.length === 0) throw new Error('Paste at least one title.');
  await startMatch({ titles });
}

export function MatchFoldersButton() {
  return (
    <ActionButton look="primary" action={() => startMatch({ folders: true })}>
      Find their series
    </ActionButton>
  );
}

function Folders() {
  const list = useApi('GET /library/unclaimed', { query: { page_size: 1 } });
  return (
    <Card title="The library's folders" actions={Boolean(list.data?.total) && <MatchFoldersButton />}>
      <Loaded query={list}>
        {({ total }) => (
          <p className="muted">
            {total > 0
              ? `${count(total, 'folder has', 'folders have')} no series. Their files stay, and only the chapters that they lack are fetched.`
              : 'The library has no folder without a series.'}
          </p>
        )}
      </Loaded>
    </Card>
  );
}

function FileForm() {
  const field = useRef<HTMLInputElement>(null);
  const start = async (): Promise<void> => {
    const file = field.current?.files?.[0];
    if (!file?.size) throw new Error('The file is empty.');
    if (file.size > MAX_FILE_BYTES) throw new Error('The file is larger than 100 MB.');
    const bytes = await file.arrayBuffer().catch((cause: unknown) => {
      throw new Error('The file has changed, or cannot be read. Choose it again.', { cause });
    });
    await startMatch(new Blob([bytes], { type: 'application/octet-stream' }));
  };
  return (
    <Form verb="Read the file" look="usual" submit={start}>
      <Input
        ref={field}
        label="File"
        hint="A Mihon, Tachiyomi or Suwayomi backup, a MyAnimeList export, or a list or table of titles. Up to 100 MB."
        type="file"
        required
      />
    </Form>
  );
}
