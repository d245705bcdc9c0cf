import type { ReactNode } from 'react';
import type { SearchFailure, SearchResult } from '../api/schema';
import { Callout } from '../ui/callout';
import { Paged } from '../ui/paged';
import { FoundSeries } from './found-series';

interface Props {
  results: SearchResult[];
  size?: number;
  actionsOf: (result: SearchResult) => ReactNode;
}

export function ResultList({ results, size, actionsOf }: Props) {
  return (
    <Paged items={results} size={size}>
      {(shown) => (
        <ul className="rows tight">
          {shown.map((result) => (
            <li key={result.manga_url}>
              <div className="row-text">
                <FoundSeries series={result} />
              </div>
              <div className="actions">{actionsOf(result)}</div>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

export function SearchFailures({ failures }: { failures: SearchFailure[] }) {
  if (failures.length === 0) return null;
  return (
    <Callout tone="warn">
      {failures.map(({ source_domain: domain, error }) => (
        <p key={domain}>
          <strong>No results from {domain}.</strong> {error}
        </p>
      ))}
    </Callout>
  );
}
