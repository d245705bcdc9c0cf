import { useState } from 'react';
import { call } from '../api/client';
import type { RenameOutcome } from '../api/schema';
import { count } from '../format';
import { Callout } from '../ui/callout';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

/** For one series, or without `id` for the whole library. */
export function RenameButton({ id }: { id?: string }) {
  return (
    <DialogButton title="Rename the files" content={(close) => <Renaming id={id} close={close} />}>
      Rename files
    </DialogButton>
  );
}

function Renaming({ id, close }: { id?: string; close: () => void }) {
  const [plan, setPlan] = useState<RenameOutcome>();
  const toRename = plan?.renamed ?? 0;
  const submit = async (): Promise<string | undefined> => {
    const body = { dry_run: toRename === 0 };
    const outcome = await (id
      ? call('POST /manga/{id}/rename', { path: { id }, body })
      : call('POST /library/rename', { body }));
    if (body.dry_run) {
      setPlan(outcome);
      return undefined;
    }
    close();
    return `Renamed ${count(outcome.renamed, 'file')}.`;
  };
  return (
    <Form verb={toRename > 0 ? `Rename ${count(toRename, 'file')}` : 'Show the new names'} submit={submit}>
      <p>
        Gives the files that were fetched here the names that new ones get, which the setting FILE_NAME_TEMPLATE
        chooses. A reader may take a renamed file for a new book.
      </p>
      {plan && <Plan plan={plan} />}
    </Form>
  );
}

const nameIn = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function Plan({ plan: { template, files, blocked } }: { plan: RenameOutcome }) {
  return (
    <>
      {files.length + blocked.length === 0 && (
        <Callout tone="good">
          They are all named as <code>{template}</code> says.
        </Callout>
      )}
      {blocked[0] && (
        <Callout tone="warn">
          {count(blocked.length, 'file')} cannot be renamed, since another has the new name, such as{' '}
          <bdi>{blocked[0].to}</bdi>.
        </Callout>
      )}
      {files.length > 0 && (
        <Paged items={files} size={5}>
          {(shown) => (
            <ul className="rows tight">
              {shown.map(({ from, to }) => (
                <Row key={from} title={<bdi>{nameIn(to)}</bdi>}>
                  <small>
                    Now <bdi>{from}</bdi>
                  </small>
                </Row>
              ))}
            </ul>
          )}
        </Paged>
      )}
    </>
  );
}
