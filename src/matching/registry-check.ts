import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import type { FoundSeries } from '../sources/search.js';
import { type Series, SyncService } from '../sync/index.js';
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
    const [named] = await this.sync.series.withTitles(read, titlesIn(clues, best));
    const twin =
      named ?? (best && (await this.sync.identity.namesakeElsewhere(read, best.url, best.otherTitles ?? [])));
    return twin ? this.doubt(read, verdict, twin) : verdict;
  }

  /** For a sure row whose series may have been registered since, as by another row. Null if it is still sure. */
  async weighAgain(reader: Reader, clues: Clues, verdict: Verdict): Promise<Verdict | null> {
    const [best] = verdict.candidates;
    const twin = best && (await this.sync.identity.namesakeElsewhere(reader, best.url, titlesIn(clues, best)));
    return twin ? this.doubt(reader, verdict, twin) : null;
  }

  private async doubt(reader: Reader, verdict: Verdict, twin: Series): Promise<Verdict> {
    const others: FoundSeries[] = [];
    for (const candidate of verdict.candidates) {
      const there = await this.sync.identity.atUrl(reader, candidate.url);
      if (!there.some(({ id }) => id === twin.id)) others.push(candidate);
    }
    return {
      confidence: 'likely',
      candidates: [{ url: twin.mangaUrl, title: twin.seriesTitle, latestChapter: twin.sourceLastChapter }, ...others],
      note: `A series of this name is registered already, at ${twin.sourceDomain}.`,
    };
  }
}

function titlesIn({ names }: Clues, best: FoundSeries | undefined): string[] {
  return [...names.flatMap((name) => readName(name).readings), ...(best ? [best.title] : [])];
}
