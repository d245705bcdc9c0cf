import type { PreviewFailure, SelectorMatchView } from '../api/schema';
import { formatNumber } from '../format';
import { type Column, Table } from '../ui/table';

const COLUMNS: Column<SelectorMatchView>[] = [
  { name: 'Field', cell: ({ field }) => field },
  { name: 'Selector', kind: 'main', cell: ({ selector }) => <code className="wraps">{selector}</code> },
  { name: 'Matches', cell: ({ count }) => (count > 0 ? formatNumber(count) : <span className="muted">None</span>) },
  { name: 'First value', cell: ({ sample }) => <bdi className="wraps">{sample ?? '–'}</bdi> },
];

type Props = Pick<PreviewFailure, 'profile' | 'selectors'> & { isOpen: boolean };

/** For someone who is writing or mending a site profile. */
export function SelectorMatches({ profile, selectors, isOpen }: Props) {
  if (profile === null) return null;
  const urls = [...new Set(selectors.map(({ url }) => url))];
  return (
    <details className="matches" open={isOpen}>
      <summary>What the profile “{profile}” matched</summary>
      {urls.map((url) => (
        <div key={url}>
          <h3 className="wraps">{url}</h3>
          <Table
            label={`Matches in ${url}`}
            columns={COLUMNS}
            rows={selectors.filter((match) => match.url === url)}
            keyOf={(match) => selectors.indexOf(match)}
          />
        </div>
      ))}
    </details>
  );
}
