import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { ApiError, call } from '../api/client';
import { useApi } from '../api/queries';
import type { NewSeries, Preview, PreviewFailure, SearchResult, SearchResults } from '../api/schema';
import { useRoute } from '../route';
import { looksLikeUrl } from '../search/looks-like-url';
import { Callout } from '../ui/callout';
import { explainIn } from '../ui/field-errors';
import { Input } from '../ui/fields';
import { Form } from '../ui/form';
import { FormValues } from '../ui/form-values';
import { Skeleton } from '../ui/loaded';
import { useDryRun } from '../ui/use-dry-run';
import { AddOptions, readNewSeries } from './add-options';
import { PreviewCard } from './preview-card';
import { SearchCard } from './search-card';
import { SelectorMatches } from './selector-matches';

type Reading = { body: NewSeries; preview: Preview } | { problem: string; failure?: PreviewFailure };

export function AddSeries() {
  const { data: overview } = useApi('GET /overview');
  const folder = useRoute().params.get('folder') ?? undefined;
  const box = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(folder?.split('/').at(-1) ?? '');
  const [fallbacks, setFallbacks] = useState('');
  const [chosen, setChosen] = useState<SearchResult>();
  const [isNewOnly, setNewOnly] = useState(false);
  const [waits, setWaits] = useState(0);
  const search = useDryRun<SearchResults>();
  const { outcome: reading, run, discard } = useDryRun<Reading>();
  const isSearch = !chosen && !looksLikeUrl(typed);

  const waitFor = (work: Promise<void>): Promise<void> => {
    setWaits((count) => count + 1);
    return work.finally(() => setWaits((count) => count - 1));
  };
  const showPreview = async (result: SearchResult | undefined): Promise<void> => {
    const form = box.current?.form;
    if (form) await waitFor(run(() => read(form, result)));
  };
  const submit = (): Promise<void> =>
    isSearch
      ? waitFor(search.run(() => call('GET /sources/search', { query: { title: typed.trim() } })))
      : showPreview(chosen);

  const fallbackUrls = fallbacks.split('\n').filter((line) => line.trim());
  const choose = (result: SearchResult | undefined): void => {
    // Those that were ticked were the same series as the last choice.
    const isTyped = (url: string): boolean => !search.outcome?.results.some((other) => other.manga_url === url);
    if (chosen) setFallbacks(fallbackUrls.filter(isTyped).join('\n'));
    setChosen(result);
    if (result) void showPreview(result);
    else discard();
  };
  const takeFallbacks = (urls: string[]): void => {
    // The preview reads them from the form.
    flushSync(() => setFallbacks(urls.join('\n')));
    void showPreview(chosen);
  };
  const onType = (text: string): void => {
    choose(undefined);
    search.discard();
    setTyped(text);
  };

  const shown = reading && 'preview' in reading ? reading : undefined;
  return (
    <>
      <div className="card add">
        <Form
          verb={isSearch ? 'Search' : 'Preview'}
          look={shown ? 'usual' : 'primary'}
          submit={submit}
          onChange={discard}
        >
          <Input
            ref={box}
            label="Title or URL"
            name="manga_url"
            placeholder="Salt and Crow, or https://comics.example/manga/salt-and-crow/"
            value={typed}
            onChange={({ target }) => onType(target.value)}
            pattern=".*\S.*"
            required
            autoFocus
          />
          {overview?.needs_manga_id && (
            <Input label="Manga id" hint="The series' UUID in your backend." name="manga_id" required={!isSearch} />
          )}
          <AddOptions
            hasFolders={overview?.library === 'folder'}
            folder={folder}
            fallbacks={fallbacks}
            onFallbacks={setFallbacks}
          />
        </Form>
      </div>
      {search.outcome && (
        <SearchCard
          found={search.outcome}
          chosen={chosen}
          fallbacks={fallbackUrls}
          isForFolder={folder !== undefined}
          onChoose={choose}
          onFallbacks={takeFallbacks}
        />
      )}
      {waits > 0 && !reading && <Skeleton />}
      {shown && (
        <PreviewCard
          {...shown}
          lacksId={overview?.needs_manga_id === true && !shown.body.manga_id}
          isNewOnly={isNewOnly}
          onNewOnly={setNewOnly}
        />
      )}
      {reading && 'problem' in reading && <Problem {...reading} />}
    </>
  );
}

async function read(form: HTMLFormElement, result: SearchResult | undefined): Promise<Reading> {
  const given = readNewSeries(new FormValues(form));
  try {
    const preview = await call('POST /sources/preview', {
      body: { ...given, manga_url: result?.manga_url ?? given.manga_url },
    });
    const owner =
      given.manga_id &&
      preview.registered_id &&
      (await call('GET /manga/{id}', { path: { id: preview.registered_id } }));
    // The preview would mix this address with the other series' title and chapters.
    if (owner && owner.manga_url !== preview.manga_url) {
      return { problem: `That manga id is taken by “${owner.series_title}”, at ${owner.manga_url}` };
    }
    return { body: { ...given, manga_url: preview.manga_url }, preview };
  } catch (error) {
    const isUnreadable = error instanceof ApiError && error.status === 422;
    const problem = isUnreadable ? error.message.replace(/^manga_url/, 'The series') : explainIn(form, error);
    return { problem, failure: isUnreadable ? (error.failure as PreviewFailure | undefined) : undefined };
  }
}

function Problem({ problem, failure }: { problem: string; failure?: PreviewFailure }) {
  return (
    <>
      <Callout tone="bad">{problem}</Callout>
      {failure?.profile && (
        <div className="card">
          <SelectorMatches {...failure} isOpen />
        </div>
      )}
    </>
  );
}
