import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { FoundSeries } from '../sources/search.js';
import { SyncService } from '../sync/index.js';
import type { Clues, Verdict } from './match.entities.js';
import { readName } from './names/read-name.js';

/** Keeps a series that is registered at one site from being added again at another, and fetched twice. */
@Injectable()
export class RegistryCheck {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async weigh(clues: Clues, verdict: Verdict): Promise<Verdict> {
    const { read } = this.database;
    const best = verdict.confidence === 'sure' ? verdict.candidates[0] : undefined;
    if (best && (await this.sync.identity.atUrl(read, best.url)).length > 0) return verdict;
    const titles = [...clues.names.flatMap((name) => readName(name).readings), ...(best ? [best.title] : [])];
    const [twin] = await this.sync.series.withTitles(read, titles);
    if (!twin) return verdict;
    const others: FoundSeries[] = [];
    for (const candidate of verdict.candidates) {
      const there = await this.sync.identity.atUrl(read, candidate.url);
      if (!there.some(({ id }) => id === twin.id)) others.push(candidate);
    }
    return {
      confidence: 'likely',
      candidates: [{ url: twin.mangaUrl, title: twin.seriesTitle, latestChapter: twin.sourceLastChapter }, ...others],
      note: `A series of this name is registered already, at ${twin.sourceDomain}.`,
    };
  }
}
