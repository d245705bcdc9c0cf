import { useApi } from '../api/queries';
import { goTo } from '../route';
import { amend } from '../series/series-actions';
import { SeriesLink } from '../series/series-link';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';

/** Warns that the series at `url` may be one that is followed already, and would be fetched twice. */
export function Namesake({ id, url }: { id: string; url: string }) {
  const { data: series } = useApi('GET /manga/{id}', { path: { id } });
  if (!series) return null;
  const addFallback = async (): Promise<string> => {
    await amend(series, ({ fallback_urls }) => ({ fallback_urls: [...new Set([...fallback_urls, url])] }));
    goTo(`series/${id}`);
    return 'The fallback is added.';
  };
  return (
    <Callout tone="warn">
      <p>
        You already follow <SeriesLink series={series} /> at {series.source_domain}. If this is the same series, adding
        it fetches its chapters a second time.
      </p>
      {!series.fallback_urls.includes(url) && <ActionButton action={addFallback}>Add as its fallback</ActionButton>}
    </Callout>
  );
}
