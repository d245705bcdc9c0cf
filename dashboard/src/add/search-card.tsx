import type { SearchResult, SearchResults } from '../api/schema';
import { AddSiteButton } from '../domains/add-site';
import { linkTo } from '../route';
import { ResultList, SearchFailures } from '../search/result-list';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/fields';
import { Card, Empty } from '../ui/layout';

const MAX_FALLBACKS = 4;

interface Props {
  found: SearchResults;
  chosen?: SearchResult;
  fallbacks: string[];
  /** A series that is registered already may still be given a folder. */
  isForFolder: boolean;
  onChoose: (result: SearchResult | undefined) => void;
  onFallbacks: (urls: string[]) => void;
}

/** Once a result is chosen, those of the other sites are offered as its fallbacks. */
export function SearchCard({ found, chosen, fallbacks, isForFolder, onChoose, onFallbacks }: Props) {
  const choose = (result: SearchResult) =>
    result.registered_id && !isForFolder ? (
      <a className="button" href={linkTo(`series/${result.registered_id}`)}>
        Open
      </a>
    ) : (
      <Button onClick={() => onChoose(result)}>Choose</Button>
    );
  const fallBack = ({ manga_url: url }: SearchResult) => {
    if (url === chosen?.manga_url) return <Badge tone="good">Chosen</Badge>;
    const isTaken = fallbacks.includes(url);
    return (
      <Checkbox
        label="Fallback"
        checked={isTaken}
        disabled={!isTaken && fallbacks.length >= MAX_FALLBACKS}
        onChange={() => onFallbacks(isTaken ? fallbacks.filter((other) => other !== url) : [...fallbacks, url])}
      />
    );
  };

  if (chosen) {
    const elsewhere = found.results.filter((result) => result.source_domain !== chosen.source_domain);
    return (
      <Card title="Results" actions={<Button onClick={() => onChoose(undefined)}>Choose another</Button>}>
        {elsewhere.length > 0 && (
          <p className="muted">Tick the same series on other sites, and they supply what the chosen one cannot.</p>
        )}
        <ResultList key="fallbacks" results={[chosen, ...elsewhere]} size={5} actionsOf={fallBack} />
      </Card>
    );
  }
  return (
    <Card title="Results" actions={<AddSiteButton />}>
      <SearchFailures failures={found.failures} />
      {found.results.length > 0 ? (
        <ResultList results={found.results} actionsOf={choose} />
      ) : (
        <Empty icon="search" title="Nothing was found">
          Try another of its titles, add the site that has it, or paste its URL.
        </Empty>
      )}
    </Card>
  );
}
