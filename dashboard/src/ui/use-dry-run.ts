import { useRef, useState } from 'react';

/** What is confirmed must be what the form holds, so an edit is to `discard` the outcome, even one that is on its way. */
export function useDryRun<Outcome>() {
  const [outcome, setOutcome] = useState<Outcome>();
  const discards = useRef(0);
  const discard = (): void => {
    discards.current++;
    setOutcome(undefined);
  };
  const run = async (work: () => Promise<Outcome>): Promise<void> => {
    discard();
    const discardsBefore = discards.current;
    const result = await work();
    if (discards.current === discardsBefore) setOutcome(result);
  };
  return { outcome, run, discard, show: setOutcome };
}
