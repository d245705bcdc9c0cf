import { distinct, groupBy } from '../../common/lists.js';
import { sameUrlKey } from '../../common/urls.js';
import type { LibraryChapter } from '../../library/library.js';
import type { Binding, ChapterRecord } from '../store/chapter-record.entity.js';
import type { Entry } from './entries.js';

/** A binding, with the record of the number that it gives. */
export interface Known {
  record: ChapterRecord;
  binding: Binding;
}

/** The rule of a series whose options have never been changed. */
export const PLAIN_RULE = 'as_listed 0';

/** What earlier scans bound to each number. */
export class KnownEntries {
  private readonly byKey = new Map<string, Known[]>();
  private readonly sources = new Set<string>();

  constructor(records: readonly ChapterRecord[]) {
    const sourceKeys = new Map<string, string>();
    for (const record of records) {
      for (const binding of bindingsOf(record)) {
        const key = sameUrlKey(binding.url);
        this.byKey.set(key, [...(this.byKey.get(key) ?? []), { record, binding }]);
        if (!sourceKeys.has(binding.seriesUrl)) sourceKeys.set(binding.seriesUrl, sameUrlKey(binding.seriesUrl));
      }
    }
    this.sources = new Set(sourceKeys.values());
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** Usually one. An entry whose old copy is still in the library has two. */
  of({ key }: Entry): Known[] {
    return this.byKey.get(key) ?? [];
  }

  hasSource(seriesUrl: string): boolean {
    return this.sources.has(sameUrlKey(seriesUrl));
  }
}

/** Records from before there were bindings, and those of jobs, still say where a chapter was listed or fetched. */
export function bindingsOf({ bindings, candidates, publishedUrl, listedUrl }: ChapterRecord): Binding[] {
  const isBound = (url: string): boolean =>
    bindings.some((one) => one.url === url || sameUrlKey(one.url) === sameUrlKey(url));
  const listed = bindings.length > 0 ? [] : [listedUrl, ...candidates.map(({ url }) => url)];
  const unbound = distinct([publishedUrl, ...listed]).filter((url): url is string => url !== null && !isBound(url));
  const inferred = unbound.map((url) => {
    const seriesUrl = candidates.find((candidate) => candidate.url === url)?.seriesUrl ?? '';
    return { url, seriesUrl, rule: PLAIN_RULE };
  });
  return [...bindings, ...inferred];
}

/** Of the files that no record explains. A URL that several of them name is the series', and says nothing. */
export function numbersByUrl(
  chapters: readonly LibraryChapter[],
  records: readonly ChapterRecord[],
): Map<string, number> {
  const bound = new Set(records.filter(({ bindings }) => bindings.length > 0).map(({ number }) => number));
  const byKey = groupBy(
    chapters.filter(({ number, url }) => url && !bound.has(number)),
    ({ url }) => sameUrlKey(url ?? ''),
  );
  return new Map([...byKey].flatMap(([key, [{ number }, ...others]]) => (others.length === 0 ? [[key, number]] : [])));
}
