import { Injectable } from '@nestjs/common';
import { ServiceError } from '../common/service-error.js';
import { messageOf, oneLine } from '../common/text/text.js';
import { Clock, MINUTE_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { FolderClues } from '../library/folder/folder-clues.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import { Leadership } from '../runtime/leadership.js';
import { RunningWork } from '../runtime/running-work.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { cluesOfFolder } from './clues.js';
import { looksOn, type Match, type MatchRow, rankOf } from './match.entities.js';
import { MATCHES, matchRepository } from './match.repository.js';
import { RegistryCheck } from './registry-check.js';
import { RowFinder } from './row-finder.js';
import { KnownSites, type Site } from './search/known-sites.js';
import { SiteVisits } from './site-visits.js';

/** Each match asks one question at a time, and they share the sites' request rates with the scans. */
const MAX_MATCHES_AT_ONCE = 3;

/** Looks for the rows of running matches, and stores each as it is found. In a fleet, only the leader does. */
@Injectable()
export class MatchRunner {
  private readonly running: RunningWork;

  constructor(
    private readonly database: Database,
    private readonly sites: KnownSites,
    private readonly finder: RowFinder,
    private readonly folders: FolderClues,
    private readonly registry: RegistryCheck,
    private readonly leadership: Leadership,
    private readonly clock: Clock,
    loops: LeaderLoops,
    signals: WorkSignals,
  ) {
    const loop = loops.add(
      MatchRunner.name,
      'matches',
      () => this.pass(),
      () => this.running.drain(0),
    );
    this.running = new RunningWork(() => loop.wake());
    signals.on('revoked', (id) => this.running.abort(id));
  }

  private async pass(): Promise<number> {
    for (const match of await matchRepository.running(this.database.read, MAX_MATCHES_AT_ONCE)) {
      if (this.running.has(match.id)) continue;
      this.running.start(match.id, (signal) =>
        this.run(match, signal).catch((error: unknown) => {
          if (!signal.aborted) throw error;
        }),
      );
    }
    return MINUTE_MS;
  }

  private async run(match: Match, signal: AbortSignal): Promise<void> {
    const { id } = match;
    const noteWait = async (waitingFor: string | null): Promise<void> => {
      await this.database.write((tx) => matchRepository.changeRunning(tx, id, { waitingFor }), MATCHES);
    };
    const visits = new SiteVisits(this.clock, signal, noteWait);
    const sites = (await this.sites.searchable()).filter(({ domain }) => looksOn(match, domain));
    for (let goesOn = true; goesOn && !signal.aborted && this.leadership.isLeader();) {
      const row = await matchRepository.nextToLookFor(this.database.read, id);
      const changes = row && (await this.lookFor(row, match, sites, visits));
      goesOn = await this.database.write(async (tx) => {
        const isRunning = await matchRepository.changeRunning(tx, id, { waitingFor: null });
        if (isRunning && row && changes) await matchRepository.changeRow(tx, row, changes);
        if (await matchRepository.nextToLookFor(tx, id)) return isRunning;
        await matchRepository.changeRunning(tx, id, { status: 'done' });
        return false;
      }, MATCHES);
    }
  }

  private async lookFor(row: MatchRow, match: Match, sites: Site[], visits: SiteVisits): Promise<Partial<MatchRow>> {
    let { clues } = row;
    try {
      if (clues.folder) clues = cluesOfFolder(clues.folder, await this.folders.of(clues.folder));
    } catch (error) {
      const note = error instanceof ServiceError ? error.message : `The folder cannot be read. ${messageOf(error)}`;
      return { confidence: 'none', rank: rankOf('none'), note: oneLine(note, 500), isIncomplete: true };
    }
    const { problems, ...found } = await this.finder.find(clues, sites, visits);
    const { confidence, candidates, note } = match.kind === 'move' ? found : await this.registry.weigh(clues, found);
    const isIncomplete = confidence !== 'sure' && problems.length > 0;
    return {
      title: row.title || candidates[0]?.title,
      clues,
      confidence,
      rank: rankOf(confidence),
      candidates: candidates.map((candidate) => ({ ...candidate, otherTitles: undefined })),
      note: [note, ...(isIncomplete ? problems.slice(0, 3) : [])].filter(Boolean).join(' ') || null,
      isIncomplete,
    };
  }
}
