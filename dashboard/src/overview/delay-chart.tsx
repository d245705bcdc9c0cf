import type { DelayBand } from '../api/schema';
import { count, formatDuration } from '../format';
import { Card } from '../ui/layout';
import { axisTop, YAxis } from './axis';

const nameOf = ({ up_to_minutes: minutes }: DelayBand): string =>
  minutes === null ? 'Longer' : formatDuration(minutes * 60);

export function DelayChart({ bands }: { bands: DelayBand[] }) {
  const sumOf = (some: DelayBand[]): number => some.reduce((sum, { chapters }) => sum + chapters, 0);
  const total = sumOf(bands);
  const middle = bands.find((_, place) => sumOf(bands.slice(0, place + 1)) >= total / 2);
  if (total === 0 || !middle) return null;
  const top = axisTop(Math.max(...bands.map(({ chapters }) => chapters)));
  return (
    <Card title="From release to library">
      <p className="legend">
        <strong>
          {middle.up_to_minutes === null ? 'Most took over a day' : `At least half within ${nameOf(middle)}`}
        </strong>
        <span className="muted">{count(total, 'new chapter')} in 30 days, from sources that give the time</span>
      </p>
      <div className="chart">
        <YAxis top={top} />
        <ol>
          {bands.map((band) => (
            <li key={nameOf(band)} aria-label={`${nameOf(band)}: ${count(band.chapters, 'chapter')}`}>
              {band.chapters > 0 && (
                <span className="published" style={{ height: `${(band.chapters / top) * 100}%` }} />
              )}
            </li>
          ))}
        </ol>
        <div className="x-axis" aria-hidden>
          {bands.map((band) => (
            <span key={nameOf(band)}>{nameOf(band)}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}
