import { Store, useStore } from '../store';
import { Icon } from './icon';

interface Toast {
  text: string;
  tone: 'good' | 'bad';
}

const SHOWN_MS = { good: 5000, bad: 20_000 };
const MOST = 3;
const toasts = new Store<Toast[]>([]);

export function toast(text: string, tone: Toast['tone'] = 'good'): void {
  const added = { text, tone };
  toasts.set([...toasts.get().filter((other) => other.text !== text), added].slice(-MOST));
  setTimeout(() => dismiss(added), SHOWN_MS[tone]);
}

function dismiss(gone: Toast): void {
  toasts.set(toasts.get().filter((other) => other !== gone));
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useStore(toasts).map((shown) => (
        <div key={shown.text} className={`toast ${shown.tone}`}>
          <Icon name={shown.tone === 'good' ? 'check' : 'alert'} />
          <p>{shown.text}</p>
          <button type="button" className="button plain" aria-label="Dismiss" onClick={() => dismiss(shown)}>
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
