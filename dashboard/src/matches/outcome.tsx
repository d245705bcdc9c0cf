import type { Applied } from '../api/schema';
import { count } from '../format';
import { Callout } from '../ui/callout';

const FAILURES_SHOWN = 5;

export function reasonInWords(reason: string): string {
  return reason.replace(/^manga_id must .*/, 'It needs its manga id: the UUID that it has in your backend.');
}

export function Outcome({ applied }: { applied: Applied }) {
  const { registered, adopted, moved, unchanged, failed, results } = applied;
  const sentences = [
    registered > 0 && `Added ${count(registered, 'series', 'series')}.`,
    adopted > 0 && `${count(adopted, 'folder has its', 'folders have their')} series.`,
    moved > 0 && `${count(moved, 'series has', 'series have')} another source.`,
    unchanged > 0 && `${count(unchanged, 'series was', 'series were')} left unchanged.`,
  ].filter(Boolean);
  const failures = results.filter(({ outcome }) => outcome === 'failed');
  const toSeries = (
    <a className="button" href="#/series">
      See the series
    </a>
  );
  return (
    <>
      {sentences.length > 0 && (
        <Callout tone="good" action={toSeries}>
          {sentences.join(' ')}
        </Callout>
      )}
      {failed > 0 && (
        <Callout tone="bad">
          <strong>{count(failed, 'row')} failed.</strong>
          {failures.slice(0, FAILURES_SHOWN).map(({ id, title, reason }) => (
            <p key={id}>
              <bdi>{title}</bdi>: {reasonInWords(reason ?? '')}
            </p>
          ))}
          {failed > FAILURES_SHOWN && <p>The table has the other reasons.</p>}
        </Callout>
      )}
    </>
  );
}
