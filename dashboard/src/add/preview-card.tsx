import { call } from '../api/client';
import type { NewSeries, Preview } from '../api/schema';
import { count, formatNumber, formatRanges } from '../format';
import { goTo, linkTo } from '../route';
import { initialOf } from '../series/cover';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Checkbox } from '../ui/fields';
import { Facts } from '../ui/layout';
import { GiveFolder } from './give-folder';
import { Namesake } from './namesake';
import { PreviewPlan } from './preview-plan';
import { SelectorMatches } from './selector-matches';

interface Props {
  preview: Preview;
  /** What the preview was made of. */
  body: NewSeries;
  lacksId: boolean;
  isNewOnly: boolean;
  onNewOnly: (isNewOnly: boolean) => void;
}

export function PreviewCard({ preview: given, body, lacksId, isNewOnly, onNewOnly }: Props) {
  const hasBacklog = !given.registered_id && given.would_fetch.length > 0;
  const skipsBacklog = hasBacklog && isNewOnly;
  const preview = skipsBacklog ? { ...given, would_fetch: [] } : given;
  const { would_fetch: wanted, in_library: held, registered_id: id } = preview;
  // Not the highest at the source, which may be a wild number that awaits a review.
  const latest = Math.max(...given.would_fetch);
  const add = async (): Promise<string> => {
    // A range, since a first chapter of 13 would lose a 12.5 that is yet to come.
    const ignored = [...(body.ignored_chapters ?? []), latest > 0 ? `0-${latest}` : 0];
    const added = await call('POST /manga', { body: skipsBacklog ? { ...body, ignored_chapters: ignored } : body });
    goTo(`series/${added.id}`);
    return 'The series is added.';
  };
  const action = id ? (
    <a className="button primary" href={linkTo(`series/${id}`)}>
      Already added: open it
    </a>
  ) : (
    <ActionButton look="primary" action={add} disabled={lacksId}>
      {wanted.length > 0 ? `Add and fetch ${count(wanted.length, 'chapter')}` : 'Add and watch for chapters'}
    </ActionButton>
  );
  const facts = {
    // A fallback lists the same chapters again.
    'At the source': count(
      new Set(preview.chapters.map((one) => one.chapter_number ?? one.chapter_url)).size,
      'chapter',
    ),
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
          {hasBacklog && (
            <Checkbox
              label="New chapters only"
              hint={`Those up to ${latest} are ignored.`}
              checked={isNewOnly}
              onChange={({ target }) => onNewOnly(target.checked)}
            />
          )}
          {id && body.folder ? <GiveFolder id={id} body={body} /> : <div className="actions">{action}</div>}
          {!id && lacksId && <p className="warn-text">Fill in its manga id above, and preview it again.</p>}
        </div>
      </div>
      {preview.namesake_id && <Namesake id={preview.namesake_id} url={preview.manga_url} />}
      {preview.page_error && (
        <Callout tone="bad">No pages were found for a sample chapter. {preview.page_error}</Callout>
      )}
      <PreviewPlan preview={preview} />
      <SelectorMatches {...preview} isOpen={preview.page_error !== null} />
    </section>
  );
}
