import { useState } from 'react';
import { call } from '../api/client';
import type { VerifyOutcome } from '../api/schema';
import { count, formatRanges } from '../format';
import { Callout } from '../ui/callout';
import { Form } from '../ui/form';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

export function Verification({ id, close }: { id: string; close: () => void }) {
  const [outcome, setOutcome] = useState<VerifyOutcome>();
  const needsRepair = outcome !== undefined && outcome.damaged.length > 0;
  const submit = async (): Promise<string | undefined> => {
    const result = await call('POST /manga/{id}/verify', { path: { id }, body: { repair: needsRepair } });
    setOutcome(result);
    if (!needsRepair || result.damaged.length === 0) return undefined;
    if (result.repairing.length === 0) throw new Error('No source lists these chapters. Add a fallback that does.');
    close();
    return `Fetching chapter ${formatRanges(result.repairing)} again.`;
  };
  return (
    <Form verb={needsRepair ? 'Fetch the damaged again' : 'Verify'} submit={submit}>
      <p>Reads every page of every archive, which takes a while for a long series.</p>
      {outcome?.files.length === 0 && (
        <Callout tone="good">{count(outcome.checked, 'file')} read, and none is damaged.</Callout>
      )}
      {outcome && outcome.files.length > 0 && (
        <Paged items={outcome.files} size={5}>
          {(files) => (
            <ul className="rows">
              {files.map(({ file, problem }) => (
                <Row key={file} title={file}>
                  <p className="bad-text">{problem}</p>
                </Row>
              ))}
            </ul>
          )}
        </Paged>
      )}
    </Form>
  );
}
