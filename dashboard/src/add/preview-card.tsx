import type { Preview } from '../api/schema';
import { count, formatNumber, formatRanges } from '../format';
import { linkTo } from '../route';
import { initialOf } from '../series/cover';

import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Facts } from '../ui/layout';

import type { Action } from '../ui/use-action';
import { PreviewPlan } from './preview-plan';
import { SelectorMatches } from './selector-matches';

export function PreviewCard({ preview, add }: { preview: Preview; add: Action }) {
  const { would_fetch: wanted, in_library: held } = preview;
  const facts = {
    'At the source': count(preview.chapters.length, 'chapter'),
    'In the library': formatNumber(held.length),
    'To fetch': wanted.length > 0 ? formatRanges(wanted, 4) : 'Nothing',
    'Read as': preview.profile ?? preview.source,
  };

  return (
    <section className="card" aria-label="Preview">
      <div className="series-head">
        <span className="cover large">
          {preview.cover ? <img src={preview.cover} alt="Cover" /> : initialOf(preview.series_title)}
        </span>
        <div>
          <h2>
            <bdi>{preview.series_title}</bdi>
          </h2>
          {preview.description && <p className="description">{preview.description}</p>}
        </div>
        <div className="series-rest">
          <Facts facts={facts} />
          <div className="actions">
            {preview.registered_id ? (
              <a className="button primary" href={linkTo(`series/${preview.registered_id}`)}>
                Already added: open it
              </a>
            ) : (
              <ActionButton look="primary" action={add}>
                {wanted.length > 0 ? `Add and fetch ${count(wanted.length, 'chapter')}` : 'Add and watch for chapters'}
              </ActionButton>
            )}
          </div>
        </div>
      </div>
      {preview.page_error && (
        <Callout tone="bad">No pages were found for a sample chapter. {preview.page_error}</Callout>
      )}
      <PreviewPlan preview={preview} />
      <SelectorMatches {...preview} isOpen={preview.page_error !== null} />
    </section>
  );
}
