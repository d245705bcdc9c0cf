import { useEffect } from 'react';
import { formatNumber } from '../format';
import { setParams } from '../route';
import { Button } from './button';

interface Props {
  of: { total: number; page: number; page_size: number };
  /** The page is kept in the address, unless this is given. */
  onTurn?: (page: number) => void;
}

function turnInAddress(page: number): void {
  setParams({ page: page > 1 ? page : null });
  scrollTo({ top: 0 });
}

export function Pager({ of: { total, page, page_size: size }, onTurn = turnInAddress }: Props) {
  const last = Math.max(Math.ceil(total / size), 1);
  // Deleting can leave the page beyond the end.
  useEffect(() => {
    if (page > last) onTurn(last);
  }, [page, last, onTurn]);
  if (last === 1) return null;

  const turn = (name: string, target: number) => (
    <Button disabled={target === page || target < 1 || target > last} onClick={() => onTurn(target)}>
      {name}
    </Button>
  );
  return (
    <nav className="pager" aria-label="Pages">
      <span className="muted">
        {formatNumber((page - 1) * size + 1)}–{formatNumber(Math.min(page * size, total))} of {formatNumber(total)}
      </span>
      <div className="actions">
        {last > 2 && turn('First', 1)}
        {turn('Previous', page - 1)}
        {turn('Next', page + 1)}
        {last > 2 && turn('Last', last)}
      </div>
    </nav>
  );
}
