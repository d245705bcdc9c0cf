import { refresh } from '../api/queries';
import { session } from '../api/session';
import { Store, useStore } from '../store';
import { Icon } from './icon';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
  undo?: () => Promise<string | undefined>;
}

const SHOWN_MS = { good: 5000, bad: 20_000, withUndo: 30_000 };
const MOST = 3;
const toasts = new Store<Toast[]>([]);

// They are for whoever was signed in.
session.subscribe(() => toasts.set([]));

export function toast(text: string, tone: Toast['tone'] = 'good', undo?: Toast['undo']): void {
  const added = { text, tone, undo };
  toasts.set([...toasts.get().filter((other) => other.text !== text), added].slice(-MOST));
  setTimeout(() => dismiss(added), SHOWN_MS[undo ? 'withUndo' : tone]);
}

function dismiss(gone: Toast): void {
  toasts.set(toasts.get().filter((other) => other !== gone));
}

async function takeBack(shown: Toast): Promise<void> {
  dismiss(shown);
  const outcome = await shown.undo?.();
  if (outcome) toast(outcome);
  await refresh();
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useStore(toasts).map((shown) => (
        <div key={shown.text} className={`toast ${shown.tone}`}>
          <Icon name={shown.tone === 'good' ? 'check' : 'alert'} />
          <p>{shown.text}</p>
          {shown.undo && (
            <button type="button" className="button" onClick={() => void takeBack(shown)}>
              Undo
            </button>
          )}
          <button type="button" className="button plain" aria-label="Dismiss" onClick={() => dismiss(shown)}>
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
