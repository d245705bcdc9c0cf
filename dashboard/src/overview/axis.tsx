import { formatNumber } from '../format';

/** A round number at or above `most`, whose half is whole too. */
export function axisTop(most: number): number {
  const unit = 10 ** Math.max(Math.floor(Math.log10(most)), 0);
  return [1, 2, 3, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= most && top % 2 === 0) ?? most;
}

export function YAxis({ top }: { top: number }) {
  return (
    <div className="y-axis" aria-hidden>
      {[top, top / 2, 0].map((value) => (
        <span key={value}>{formatNumber(value)}</span>
      ))}
    </div>
  );
}
