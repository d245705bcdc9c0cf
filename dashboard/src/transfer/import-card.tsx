import { useRef, useState } from 'react';
import { ApiError, call } from '../api/client';
import type { ImportOutcome as Outcome } from '../api/schema';
import { count } from '../format';
import { ActionButton, Button } from '../ui/button';
import { Callout } from '../ui/callout';
import { Checkbox, Input, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Card } from '../ui/layout';
import { useDryRun } from '../ui/use-dry-run';
import { APPLY_EDITS, ImportOutcome, type Stage } from './import-outcome';

const MAX_BYTES = 20 * 1024 * 1024;

interface Report {
  stage: Stage | 'cut off';
  outcome: Outcome;
  /** What the dry run has read, and how. */
  given: Blob;
  mode: 'add' | 'update';
}

/** An import always follows a dry run of the same bytes. */
export function ImportCard() {
  const fileField = useRef<HTMLInputElement>(null);
  const [hasFile, setHasFile] = useState(false);
  const { outcome: report, run, discard, show } = useDryRun<Report>();

  const dropFile = (): void => {
    if (fileField.current) fileField.current.value = '';
    setHasFile(false);
    discard();
  };
  /** A browser refuses to read a file that was saved again after it was chosen. */
  const bytesOf = async (given: Blob): Promise<Blob> => {
    try {
      return new Blob([await given.arrayBuffer()]);
    } catch (cause) {
      dropFile();
      throw new Error('The file has been changed or moved since it was chosen. Choose it again.', { cause });
    }
  };

  const dryRun = async (values: FormValues): Promise<Report> => {
    const [file, text] = [fileField.current?.files?.[0], values.text('urls')];
    if (file && text) throw new Error('There is both a file and pasted text. Remove one, and import it afterwards.');
    const given = file ?? new Blob(text ? values.all('urls') : []);
    if (given.size > MAX_BYTES) throw new Error('The file is larger than 20 MB. Split it, and import each part.');
    const body = await bytesOf(given);
    if (body.size === 0) throw new Error('Choose a file that has something in it, or paste some URLs.');
    const mode = values.isChecked('applies_edits') ? 'update' : 'add';
    const outcome = await call('POST /manga/import', { query: { mode, dry_run: 'true' }, body });
    return { stage: 'dry run', outcome, given, mode };
  };

  const commit = async (planned: Report): Promise<string | undefined> => {
    const body = await bytesOf(planned.given);
    show({ ...planned, stage: 'importing' });
    try {
      const outcome = await call('POST /manga/import', { query: { mode: planned.mode }, body });
      show({ ...planned, stage: 'done', outcome });
      return `Imported ${count(seriesIn(outcome), 'series', 'series')}.`;
    } catch (error) {
      // Rows are stored as they are read, so only a refusal means that nothing has changed.
      const isRefusal = error instanceof ApiError && error.status >= 400 && error.status < 500;
      show({ ...planned, stage: isRefusal ? 'dry run' : 'cut off' });
      if (isRefusal) throw error;
      return undefined;
    }
  };

  const isPending = report?.stage === 'dry run' || report?.stage === 'importing';
  return (
    <Card title="Import">
      <Form
        verb="Dry run"
        look={isPending ? 'usual' : 'primary'}
        submit={(values) => run(() => dryRun(values))}
        onChange={discard}
      >
        <Input
          ref={fileField}
          label="File"
          hint="A CSV with a column of URLs, or a list with one URL a line. Up to 100,000 rows."
          type="file"
          accept=".csv,.tsv,.txt,text/csv,text/plain"
          // A browser tells of no change if the same file is chosen again, corrected or not.
          onClick={dropFile}
          onChange={({ target }) => setHasFile(target.value !== '')}
        />
        {hasFile && (
          <div>
            <Button onClick={dropFile}>Remove the file</Button>
          </div>
        )}
        <TextArea label="Or paste URLs" name="urls" placeholder="https://comics.example/manga/salt-and-crow/" />
        <Checkbox
          label={APPLY_EDITS}
          hint="For an export that you have edited. The dry run shows each change."
          name="applies_edits"
        />
      </Form>
      {report?.stage === 'cut off' && (
        <Callout tone="bad">
          <strong>The import was cut off.</strong> Some of its rows may have been imported. A new dry run shows what is
          left, and importing again adds nothing twice.
        </Callout>
      )}
      {report && report.stage !== 'cut off' && (
        <ImportOutcome outcome={report.outcome} stage={report.stage}>
          {isPending && seriesIn(report.outcome) > 0 && (
            <ActionButton look="primary" action={() => commit(report)}>
              Import {count(seriesIn(report.outcome), 'series', 'series')}
            </ActionButton>
          )}
        </ImportOutcome>
      )}
    </Card>
  );
}

function seriesIn({ created, updated, requeued }: Outcome): number {
  return created + updated + requeued;
}
