import { useState } from 'react';
import { call } from '../api/client';
import type { VerifyOutcome } from '../api/schema';
import { count, formatRanges } from '../format';
import { describeRepair } from '../series/series-actions';
import { Callout } from '../ui/callout';
import { Form } from '../ui/form';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';
import { useUntilGone } from '../ui/use-until-gone';

export function Verification({ id, close }: { id: string; close: () => void }) {
  const [outcome, setOutcome] = useState<VerifyOutcome>();
  const untilClosed = useUntilGone();
  const needsRepair = outcome !== undefined && outcome.damaged.length + outcome.missing.length > 0;
  const submit = async (): Promise<string | undefined> => {
    // A repair that was asked for goes on, but reading for nobody is no use.
    const signal = needsRepair ? undefined : untilClosed();
    const request = { path: { id }, body: { repair: needsRepair }, signal };
    const result = await call('POST /manga/{id}/verify', request).catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
    if (!result) return undefined;
    setOutcome(result);
    const fetching = describeRepair(result);
    if (fetching) close();
    return fetching;
  };
  const repairVerb = outcome?.damaged.length ? 'Fetch the damaged again' : 'Fetch them again';
  return (
    <Form verb={needsRepair ? repairVerb : 'Verify'} submit={submit}>
      <p>Reads every page of every archive, which takes a while for a long series.</p>
      {outcome?.files.length === 0 && (
        <Callout tone={needsRepair ? 'warn' : 'good'}>
          {count(outcome.checked, 'file')} read, and none is damaged.
        </Callout>
      )}
      {outcome && outcome.missing.length > 0 && (
        <Callout tone="bad">The library no longer has chapter {formatRanges(outcome.missing)}.</Callout>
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
