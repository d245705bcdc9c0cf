import { posix } from 'node:path';
import { BadRequestException, ConflictException, Injectable, UnprocessableEntityException } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { messageOf } from '../common/text/text.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import { LibraryFiles } from '../manga/library-files.js';
import type { FoundSeries } from '../sources/search.js';
import { SyncService } from '../sync/index.js';
import { cluesOfEntry, cluesOfSeries, cluesOfTitle } from './clues.js';
import { readCollection, UnreadableCollectionError } from './files/read-collection.js';
import type { NewMatch } from './match.dto.js';
import { type Clues, looksOn, type MatchKind } from './match.entities.js';
import { KnownSites, whyNotSearched } from './search/known-sites.js';
import { SiteAsker } from './search/site-asker.js';

export interface MatchInput {
  kind: MatchKind;
  fromDomain?: string;
  toDomain?: string;
  /** A row that comes with its series needs no search. */
  rows: { title: string; clues: Clues; series?: FoundSeries }[];
}

/** Turns each way in into rows. */
@Injectable()
export class MatchInputs {
  constructor(
    private readonly database: Database,
    private readonly sites: KnownSites,
    private readonly asker: SiteAsker,
    private readonly files: LibraryFiles,
    private readonly sync: SyncService,
  ) {}

  async ofFile(bytes: Buffer): Promise<MatchInput> {
    const entries = await readCollection(bytes).catch((error: unknown) => {
      throw error instanceof UnreadableCollectionError ? new BadRequestException(error.message) : error;
    });
    const rows = entries.map((entry) => ({ title: entry.title || (entry.url ?? ''), clues: cluesOfEntry(entry) }));
    return { kind: 'file', rows };
  }

  async ofRequest(request: NewMatch, signal: AbortSignal): Promise<MatchInput> {
    const { titles, folders, list_url: listUrl, from_domain: fromDomain, to_domain: toDomain } = request;
    if ([titles, folders, listUrl, fromDomain].filter(Boolean).length !== 1) {
      throw new BadRequestException('Give exactly one of titles, folders, list_url and from_domain, or send a file.');
    }
    if (toDomain) await this.assertSearchable(toDomain, fromDomain);
    if (titles) {
      const rows = distinct(titles.map((title) => title.trim())).map((title) => ({
        title,
        clues: cluesOfTitle(title),
      }));
      return { kind: 'titles', toDomain, rows };
    }
    if (listUrl) return { kind: 'list', rows: await this.ofList(listUrl, signal) };
    if (fromDomain) return { kind: 'move', fromDomain, toDomain, rows: await this.ofDomain(fromDomain, toDomain) };
    const paths = await this.files.unclaimedPaths();
    const rows = paths.map((folder) => ({ title: posix.basename(folder), clues: { names: [], folder } }));
    return { kind: 'folders', toDomain, rows };
  }

  private async assertSearchable(toDomain: string, fromDomain: string | undefined): Promise<void> {
    if (toDomain === fromDomain) throw new BadRequestException('to_domain must differ from from_domain.');
    if ((await this.sites.searchable()).some(({ domain }) => domain === toDomain)) return;
    throw new ConflictException(`to_domain is of no use: ${whyNotSearched(toDomain)}`);
  }

  private async ofList(url: string, signal: AbortSignal): Promise<MatchInput['rows']> {
    const members = await this.asker.readPublicList(url, signal).catch((error: unknown) => {
      throw new UnprocessableEntityException(`list_url could not be read. Is the list public? ${messageOf(error)}`);
    });
    if (!members) throw new BadRequestException('list_url must be like https://mangadex.org/list/<id>.');
    return members.map((series) => ({ title: series.title, clues: { names: [series.title] }, series }));
  }

  private async ofDomain(fromDomain: string, toDomain: string | undefined): Promise<MatchInput['rows']> {
    const { read } = this.database;
    const mangaIds = await this.sync.series.mangaIdsOf(read, { sourceDomain: fromDomain });
    if (mangaIds.length === 0) throw new ConflictException('from_domain is the source of no series.');
    const isWanted = (domain: string): boolean => looksOn({ fromDomain, toDomain }, domain);
    const rows: MatchInput['rows'] = [];
    for (const some of inChunks(mangaIds)) {
      for (const series of await this.sync.series.byMangaIds(read, some)) {
        const details = (await this.sync.series.reportOf(read, series.mangaId))?.details ?? null;
        rows.push({ title: series.seriesTitle, clues: cluesOfSeries(series, details, isWanted) });
      }
    }
    return rows.sort((a, b) => a.title.localeCompare(b.title));
  }
}
