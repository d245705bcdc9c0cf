import { useState } from 'react';
import { ApiError, call } from '../api/client';
import { useApi } from '../api/queries';
import type { NewSeries, Preview, PreviewFailure } from '../api/schema';
import { goTo, useRoute } from '../route';
import { NUMBERING_FIELDS, readNumbering } from '../series/numbering';
import { ChapterInput, Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Skeleton } from '../ui/loaded';
import { useDryRun } from '../ui/use-dry-run';
import { PreviewCard } from './preview-card';
import { SelectorMatches } from './selector-matches';

export function AddSeries() {
  const { data: overview } = useApi('GET /overview');
  const folder = useRoute().params.get('folder') ?? undefined;
  const { outcome: shown, run, discard } = useDryRun<{ body: NewSeries; preview: Preview }>();
  const [isReading, setReading] = useState(false);
  const [failure, setFailure] = useState<PreviewFailure>();

  const showPreview = async (values: FormValues): Promise<void> => {
    const body = {
      manga_url: values.text('manga_url') ?? '',
      manga_id: values.text('manga_id'),
      language: values.text('language'),
      start_chapter: values.number('start_chapter'),
      folder: values.text('folder'),
      ...readNumbering(values),
    };
    setReading(true);
    setFailure(undefined);
    const read = async () => ({ body, preview: await call('POST /sources/preview', { body }) });
    try {
      await run(read);
    } catch (error) {
      if (error instanceof ApiError && error.status === 422) setFailure(error.failure as PreviewFailure | undefined);
      throw error;
    } finally {
      setReading(false);
    }
  };

  return (
    <>
      <div className="card add">
        <Form verb="Preview" look={shown ? 'usual' : 'primary'} submit={showPreview} onChange={discard}>
          <Input
            label="URL of the series"
            name="manga_url"
            inputMode="url"
            placeholder="https://comics.example/manga/salt-and-crow/"
            required
            autoFocus
          />
          {overview?.needs_manga_id && (
            <Input label="Manga id" hint="The series' UUID in your backend." name="manga_id" required />
          )}
          <details open={folder !== undefined}>
            <summary>Options</summary>
            <div className="fields">
              <ChapterInput label="First chapter" hint="Earlier ones are left out." name="start_chapter" />
              <Input label="Language" hint="Such as en or pt-br, if the source has several." name="language" />
              <Select name="numbering" {...NUMBERING_FIELDS.numbering} />
              <Input name="number_offset" {...NUMBERING_FIELDS.number_offset} />
              <Select name="extras" {...NUMBERING_FIELDS.extras} />
              {overview?.library === 'folder' && (
                <Input
                  label="Folder"
                  hint="One in the library that has chapters already."
                  name="folder"
                  defaultValue={folder}
                />
              )}
            </div>
          </details>
        </Form>
      </div>
      {isReading && <Skeleton />}
      {shown && (
        <PreviewCard preview={shown.preview} add={() => add({ ...shown.body, manga_url: shown.preview.manga_url })} />
      )}
      {failure?.profile && (
        <div className="card">
          <SelectorMatches {...failure} isOpen />
        </div>
      )}
    </>
  );
}

async function add(body: NewSeries): Promise<string> {
  const { id } = await call('POST /manga', { body });
  goTo(`series/${id}`);
  return 'The series is added.';
}
