import { useRef } from 'react';
import { call } from '../api/client';
import type { BulkOutcome } from '../api/schema';
import { count } from '../format';
import { ActionButton } from '../ui/button';
import { Input, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Card } from '../ui/layout';
import { useDryRun } from '../ui/use-dry-run';
import { ImportOutcome } from './import-outcome';

const MAX_BYTES = 20 * 1024 * 1024;

interface Report {
  outcome: BulkOutcome;
  /** What a dry run has read, until it is imported. */
  pending?: Blob;
}

/** An import always follows a dry run of the same bytes. */
export function ImportCard() {
  const fileField = useRef<HTMLInputElement>(null);
  const { outcome: report, run, discard, show } = useDryRun<Report>();

  const dryRun = async (values: FormValues): Promise<Report> => {
    const given = fileField.current?.files?.[0] ?? new Blob([values.all('urls').join('')]);
    if (given.size === 0) throw new Error('Choose a file that has something in it, or paste some URLs.');
    if (given.size > MAX_BYTES) throw new Error('The file is larger than 20 MB. Split it, and import each part.');
    const body = new Blob([await given.arrayBuffer()]);
    return { outcome: await call('POST /manga/import', { query: { dry_run: 'true' }, body }), pending: body };
  };
  const commit = async (body: Blob): Promise<string> => {
    const outcome = await call('POST /manga/import', { body });
    show({ outcome });
    return `Imported ${count(outcome.created, 'series', 'series')}.`;
  };

  const dropFile = (): void => {
    if (fileField.current) fileField.current.value = '';
  };

  const pending = report?.pending;
  const changes = report ? report.outcome.created + report.outcome.requeued : 0;
  return (
    <Card title="Import">
      <Form
        verb="Dry run"
        look={pending ? 'usual' : 'primary'}
        submit={(values) => run(() => dryRun(values))}
        onChange={discard}
      >
        <Input
          ref={fileField}
          label="File"
          hint="A CSV with a column of URLs, or a list with one URL a line. Up to 100,000 rows."
          type="file"
          accept=".csv,.tsv,.txt,text/csv,text/plain"
        />
        <TextArea
          label="Or paste URLs"
          name="urls"
          onInput={dropFile}
          placeholder="https://comics.example/manga/salt-and-crow/"
        />
      </Form>
      {report && (
        <ImportOutcome outcome={report.outcome} isDryRun={pending !== undefined}>
          {pending && changes > 0 && (
            <ActionButton look="primary" action={() => commit(pending)}>
              Import {count(changes, 'series', 'series')}
            </ActionButton>
          )}
        </ImportOutcome>
      )}
    </Card>
  );
}
