import type { Overview } from '../api/schema';
import { formatNumber } from '../format';
import { linkTo } from '../route';

export function seriesTotal({ series: { idle, scanning, syncing, error } }: Overview): number {
  return idle + scanning + syncing + error;
}

export function Totals({ overview }: { overview: Overview }) {
  const totals = [
    { name: 'Series', value: seriesTotal(overview), filter: {} },
    { name: 'Published today', value: overview.days.at(-1)?.published ?? 0, filter: { sort: 'synced' } },
    { name: 'Chapters waiting', value: overview.chapters_waiting, filter: { status: 'syncing' } },
    { name: 'Chapters failed', value: overview.chapters_failed, filter: { status: 'error' }, isBad: true },
  ];
  return (
    <div className="totals">
      {totals.map(({ name, value, filter, isBad }) => (
        <a key={name} className="card" href={linkTo('series', filter)}>
          <span className="muted">{name}</span>
          <strong className={isBad && value > 0 ? 'bad-text' : undefined}>{formatNumber(value)}</strong>
        </a>
      ))}
    </div>
  );
}
