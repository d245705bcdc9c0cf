import { useState } from 'react';
import { call } from '../api/client';
import type { RowView, SearchResult, SearchResults } from '../api/schema';
import { looksLikeUrl } from '../search/looks-like-url';
import { ResultList, SearchFailures } from '../search/result-list';
import { Button } from '../ui/button';
import { Input } from '../ui/fields';
import { Form } from '../ui/form';

interface Props {
  row: RowView;
  /** The site that the series is to leave. */
  fromDomain: string | null;
  onChoose: (series: SearchResult) => void;
}

/** Finds one row's series by hand: among its candidates, by another title, or at a URL. */
export function FindSeries({ row, fromDomain, onChoose }: Props) {
  const [typed, setTyped] = useState(row.title);
  const [found, setFound] = useState<SearchResults>();
  const isUrl = looksLikeUrl(typed);
  const find = async (): Promise<void> => {
    setFound(await (isUrl ? lookAt(typed) : call('GET /sources/search', { query: { title: typed.trim() } })));
  };
  const isWanted = ({ source_domain: domain }: { source_domain: string }): boolean => isUrl || domain !== fromDomain;
  const results = (found?.results ?? row.candidates).filter(isWanted);
  return (
    <div className="form">
      <Form verb={isUrl ? 'Look it up' : 'Search'} submit={find}>
        <Input
          label="Title or URL"
          name="manga_url"
          data-fields="title"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          required
        />
      </Form>
      <SearchFailures failures={found?.failures.filter(isWanted) ?? []} />
      {found && results.length === 0 && (
        <p className="muted">Nothing was found. Try another title, or paste its URL.</p>
      )}
      <ResultList
        key={results[0]?.manga_url}
        results={results}
        size={5}
        actionsOf={(result) => <Button onClick={() => onChoose(result)}>Choose</Button>}
      />
    </div>
  );
}

/** The page is read first, so that the person sees which series the URL leads to. */
async function lookAt(url: string): Promise<SearchResults> {
  const preview = await call('POST /sources/preview', { body: { manga_url: url.trim() } });
  const numbers = preview.chapters.flatMap(({ chapter_number: number }) => number ?? []);
  const result = {
    manga_url: preview.manga_url,
    series_title: preview.series_title,
    source_domain: new URL(preview.manga_url).hostname,
    cover_url: null,
    latest_chapter: numbers.length > 0 ? Math.max(...numbers) : null,
    year: null,
    lacks_language: false,
    registered_id: preview.registered_id,
  };
  return { results: [result], failures: [] };
}
