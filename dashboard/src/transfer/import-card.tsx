import { useRef, useState } from 'react';
import { call } from '../api/client';
import type { BulkOutcome } from '../api/schema';
import { count } from '../format';
import { ActionButton } from '../ui/button';
import { Input, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Card } from '../ui/layout';
import { ImportOutcome } from './import-outcome';

const MAX_BYTES = 20 * 1024 * 1024;

/** An import always follows a dry run of the same bytes. */
export function ImportCard() {
  const fileField = useRef<HTMLInputElement>(null);
  const [report, setReport] = useState<{ outcome: BulkOutcome; pending?: Blob }>();

  const dryRun = async (values: FormValues): Promise<void> => {
    setReport(undefined);
    const given = fileField.current?.files?.[0] ?? new Blob([values.all('urls').join('')]);
    if (given.size === 0) throw new Error('Choose a file that has something in it, or paste some URLs.');
    if (given.size > MAX_BYTES) throw new Error('The file is larger than 20 MB. Split it, and import each part.');
    const body = new Blob([await given.arrayBuffer()]);
    setReport({ outcome: await call('POST /manga/import', { query: { dry_run: 'true' }, body }), pending: body });
  };
  const commit = async (body: Blob): Promise<string> => {
    const outcome = await call('POST /manga/import', { body });
    setReport({ outcome });
    return `Imported ${count(outcome.created, 'series', 'series')}.`;
  };

  const dropFile = (): void => {
    if (fileField.current) fileField.current.value = '';
  };

  const pending = report?.pending;
  const changes = report ? report.outcome.created + report.outcome.requeued : 0;
  return (
    <Card title="Import">
      <Form verb="Dry run" look={pending ? 'usual' : 'primary'} submit={dryRun} onChange={() => setReport(undefined)}>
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
