import type { SearchResult } from '../api/schema';
import { FoundCover } from '../series/cover';
import { OutsideLink } from '../ui/outside-link';

/** A series at a source, with what tells it from its namesakes. */
export function FoundSeries({ series }: { series: SearchResult }) {
  const { manga_url: url, source_domain: domain, year, latest_chapter: latest } = series;
  const facts = [year, latest === null ? null : `up to chapter ${latest}`].filter((fact) => fact !== null);
  return (
    <span className="with-cover found">
      <FoundCover series={series} />
      <span>
        <bdi>{series.series_title}</bdi>
        <small>
          <OutsideLink url={url}>{domain}</OutsideLink>
          {facts.map((fact) => ` · ${fact}`)}
          {series.registered_id && <span className="good-text"> · already added</span>}
          {series.lacks_language && <span className="warn-text"> · not in your language</span>}
        </small>
      </span>
    </span>
  );
}
