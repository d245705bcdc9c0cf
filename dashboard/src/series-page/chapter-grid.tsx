import type { KeyboardEvent } from 'react';
import { type Cell, STATUS_NAMES } from './chapter-cells';

interface Props {
  cells: Cell[];
  chosen?: Cell;
  onChoose: (label: string) => void;
}

/** One stop for the Tab key. The arrow keys move within it. */
export function ChapterGrid({ cells, chosen, onChoose }: Props) {
  const tabStop = chosen && cells.includes(chosen) ? chosen : cells[0];
  return (
    <div className="chapter-grid" role="toolbar" aria-label="Chapter map" onKeyDown={moveFocus}>
      {cells.map((cell) => (
        <button
          key={cell.label}
          type="button"
          className={cell.status}
          data-wide={cell.label.length > 5 || undefined}
          aria-label={`Chapter ${cell.label}: ${STATUS_NAMES[cell.status]}`}
          title={STATUS_NAMES[cell.status]}
          aria-pressed={cell === chosen}
          tabIndex={cell === tabStop ? 0 : -1}
          onClick={() => onChoose(cell.label)}
        >
          {cell.label}
        </button>
      ))}
    </div>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const current = event.target as HTMLButtonElement;
  const index = buttons.indexOf(current);
  const isInColumn = (button: HTMLElement): boolean => button.offsetLeft === current.offsetLeft;
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowLeft: buttons[index - 1],
    ArrowRight: buttons[index + 1],
    ArrowUp: buttons.slice(0, index).findLast(isInColumn),
    ArrowDown: buttons.slice(index + 1).find(isInColumn),
    Home: buttons[0],
    End: buttons.at(-1),
  };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  targets[event.key]?.focus();
}
