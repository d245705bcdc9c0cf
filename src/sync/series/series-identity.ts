import { createHash } from 'node:crypto';
import { BadRequestException, Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import { domainOf, moveToDomain, sameUrlKey, slugOf, spellingsOf } from '../../common/urls.js';
import { UUID_PATTERN } from '../../common/uuid.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import { StoredValue } from '../../database/stored-value.js';
import type { Transaction } from '../../database/transaction.js';
import { Library, type LibrarySeries } from '../../library/library.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { AlreadyRegisteredError } from './already-registered.js';

const ID_AT_END = new RegExp(`${UUID_PATTERN}$`);
/** MangaDex's addresses may go on with a slug, and the one that a chapter leads to does not. */
const SLUG_AFTER_ID = new RegExp(`(?<=/title/${UUID_PATTERN})/[^/?]+/?$`);

/** Each domain that has moved, with where it is now. */
const FORMER_DOMAINS = new StoredValue<[string, string][]>('former_domains');

export interface SeriesClues {
  manga_url: string;
  manga_id?: string;
  language?: string | null;
}

/** Says which series a request means. A site goes by its backend's id, and a folder by URL and language as well. */
@Injectable()
export class SeriesIdentity {
  constructor(
    private readonly library: Library,
    private readonly settings: Settings,
  ) {}

  problemWith({ manga_id }: SeriesClues): string | undefined {
    return this.library.needsMangaId && manga_id === undefined
      ? "manga_id must be the backend's UUID for the series."
      : undefined;
  }

  assertSound(clues: SeriesClues): void {
    const problem = this.problemWith(clues);
    if (problem) throw new BadRequestException(problem);
  }

  async findKnown(reader: Reader, clues: SeriesClues): Promise<Series | null> {
    const byId = clues.manga_id === undefined ? null : await seriesRepository.find(reader, clues.manga_id);
    if (byId || this.library.needsMangaId) return byId;
    const atUrl = await this.atUrl(reader, clues.manga_url);
    return atUrl.find((series) => this.languageOf(series) === this.languageOf(clues)) ?? null;
  }

  /**
   * For a series whose address turned out to be a chapter's, and led to `url`.
   * @throws AlreadyRegisteredError if the series there is another one of the registry.
   */
  async assertNoTwin(
    reader: Reader,
    { mangaId, url, language }: Pick<LibrarySeries, 'mangaId' | 'url' | 'language'>,
  ): Promise<void> {
    if (this.library.needsMangaId) return;
    const key = sameUrlKey(url);
    const near = await seriesRepository.withUrlPart(reader, domainOf(url), slugOf(url));
    const isThere = ({ mangaUrl }: Series): boolean =>
      sameUrlKey(mangaUrl) === key || (ID_AT_END.test(key) && sameUrlKey(mangaUrl).startsWith(`${key}/`));
    const twin = near.find(
      (other) => other.mangaId !== mangaId && this.languageOf(other) === language && isThere(other),
    );
    if (twin) throw new AlreadyRegisteredError(twin);
  }

  atUrl(reader: Reader, url: string): Promise<Series[]> {
    const spellings = distinct([url, url.replace(SLUG_AFTER_ID, '')]).flatMap(spellingsOf);
    return seriesRepository.atUrls(reader, spellings);
  }

  /** Two requests that share any of these mean the same series. */
  keysOf(clues: SeriesClues): string[] {
    const keys = clues.manga_id === undefined ? [] : [clues.manga_id];
    return this.library.needsMangaId ? keys : [...keys, `${this.languageOf(clues)} ${sameUrlKey(clues.manga_url)}`];
  }

  /** Another series that has this URL, in the same language. */
  async twinAt(reader: Reader, series: Series, url: string): Promise<Series | undefined> {
    return (await this.atUrl(reader, url)).find(
      (other) => other.id !== series.id && this.languageOf(other) === this.languageOf(series),
    );
  }

  /** A series with one of these titles on another site. On its own site, one at another address is another series. */
  async namesakeElsewhere(reader: Reader, url: string, titles: readonly string[]): Promise<Series | undefined> {
    if (titles.length === 0) return undefined;
    return (await seriesRepository.withTitles(reader, titles)).find((one) => one.sourceDomain !== domainOf(url));
  }

  async noteMove(tx: Transaction, from: string, to: string): Promise<void> {
    const former = (await FORMER_DOMAINS.get(tx)) ?? [];
    const moved = former.map(([old, now]): [string, string] => [old, now === from ? to : now]);
    await FORMER_DOMAINS.set(tx, [...moved.filter(([old]) => old !== from), [from, to]]);
  }

  /** For a series that is not known. A made id follows from the URL, so that a job and a later registration agree. */
  async mangaIdFor(reader: Reader, clues: SeriesClues): Promise<string> {
    if (clues.manga_id !== undefined) return clues.manga_id;
    const domain = domainOf(clues.manga_url);
    for (const [old] of ((await FORMER_DOMAINS.get(reader)) ?? []).filter(([, now]) => now === domain)) {
      // Jobs have given it a folder under the id that its old URL made.
      const id = await this.freeIdFor(reader, { ...clues, manga_url: moveToDomain(clues.manga_url, domain, old) });
      if (await seriesRepository.reportOf(reader, id)) return id;
    }
    return this.freeIdFor(reader, clues);
  }

  private async freeIdFor(reader: Reader, clues: SeriesClues): Promise<string> {
    for (let salt = 0; ; salt++) {
      const hex = createHash('sha256')
        .update(`${salt} ${this.keysOf(clues).join()}`)
        .digest('hex');
      // Spelt as a version 4 UUID, which is what backends check for.
      const id = hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
      if (!(await seriesRepository.find(reader, id))) return id;
    }
  }

  private languageOf({ language }: Pick<SeriesClues, 'language'>): string {
    return language ?? this.settings.defaultLanguage;
  }
}
