import { useState } from 'react';
import { refresh } from '../api/queries';
import { messageOf } from '../format';
import { toast } from './toasts';

/** May give a text, which tells the operator what was done. */
export type Action = () => Promise<unknown>;

/** Runs one action at a time, and then reads the page's data again, as even a failure may have changed something. */
export function useAction(onError: (error: unknown) => void = (error) => toast(messageOf(error), 'bad')) {
  const [isBusy, setBusy] = useState(false);
  const perform = async (action: Action): Promise<void> => {
    setBusy(true);
    try {
      const outcome = await action();
      if (typeof outcome === 'string') toast(outcome);
    } catch (error) {
      onError(error);
    }
    await refresh();
    setBusy(false);
  };
  const start = (action: Action): void => {
    if (!isBusy) void perform(action);
  };
  return { isBusy, start };
}
