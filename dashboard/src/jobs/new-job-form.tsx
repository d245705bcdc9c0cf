import { call } from '../api/client';
import { useApi } from '../api/queries';
import { ChapterInput, Input, Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import type { JobKind } from './job-actions';

const UNITS = { chapter: 'Chapter numbers', weight: 'Weights (positions at the source)' };

async function create(kind: JobKind, values: FormValues): Promise<string> {
  const series = {
    manga_url: values.text('manga_url') ?? '',
    manga_id: values.text('manga_id'),
    series_title: values.text('series_title'),
    priority: values.number('priority'),
  };
  const [start, end] = [values.number('start'), values.number('end')];
  const range =
    values.text('unit') === 'weight'
      ? { start_weight: start, end_weight: end }
      : { start_chapter: start, end_chapter: end };
  if (kind === 'sync') await call('POST /sync-jobs', { body: { ...series, ...range } });
  else await call('POST /jobs', { body: { ...series, ...range, default_release_date: values.text('date') } });
  return 'The job is in line.';
}

export function NewJobForm({ kind, close }: { kind: JobKind; close: () => void }) {
  const needsId = useApi('GET /overview').data?.needs_manga_id;
  return (
    <Form verb="Start" submit={(values) => create(kind, values)} onDone={close} onCancel={close}>
      <Input label="URL of the series" hint="It need not be registered." name="manga_url" inputMode="url" required />
      {needsId && <Input label="Manga id" hint="The series' UUID in your backend." name="manga_id" required />}
      <div className="fields">
        <ChapterInput label="From" placeholder="The first" name="start" data-fields="start_chapter start_weight" />
        <ChapterInput label="To" placeholder="The last" name="end" data-fields="end_chapter end_weight" />
        {kind === 'sync' ? (
          <Select label="Counted in" name="unit" choices={UNITS} />
        ) : (
          <Input
            label="Release date"
            hint="For chapters that have none."
            type="date"
            name="date"
            data-fields="default_release_date"
          />
        )}
        <Input label="Priority" type="number" name="priority" placeholder="0" />
      </div>
      <Input label="Title" placeholder="As at the source" name="series_title" />
    </Form>
  );
}
