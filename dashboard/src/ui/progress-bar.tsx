import type { Progress } from '../api/schema';

export function ProgressBar({ progress: { total, completed, failed }, label }: { progress: Progress; label: string }) {
  const width = (part: number) => ({ width: `${total > 0 ? Math.min(part / total, 1) * 100 : 0}%` });
  return (
    <div className="bar" role="progressbar" aria-label={label} aria-valuenow={completed} aria-valuemax={total}>
      <span style={width(completed)} />
      <span className="failed" style={width(failed)} />
    </div>
  );
}

export function describeProgress({ total, completed, failed }: Progress): string {
  return `${completed} of ${total}${failed > 0 ? `, ${failed} failed` : ''}`;
}
