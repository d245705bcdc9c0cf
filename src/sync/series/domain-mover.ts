import { setImmediate } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf, moveToDomain } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { type Author, THE_SERVICE } from '../../history/author.js';
import { differenceOf, listNames } from '../../history/difference.js';
import { History } from '../../history/history.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { domainRepository } from '../../limits/domain.repository.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { Scans } from '../scans/scans.js';
import { chapterRepository } from '../store/chapter.repository.js';
import { reviewRepository } from '../store/review.repository.js';
import { scanRepository } from '../store/scan.repository.js';
import { type Series, urlColumns } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { taskRepository } from '../store/task.repository.js';
import { routeTo } from '../tasks/candidates.js';
import { Tasks } from '../tasks/tasks.js';
import { SeriesIdentity } from './series-identity.js';
import { SeriesScans } from './series-scans.js';

export interface DomainChange {
  old_domain: string;
  new_domain: string;
  dry_run?: boolean;
}

export interface MoveOutlook {
  mangaIds: string[];
  urls: { from: string; to: string }[];
  /** A sentence for each series that would get another's URL. */
  clashes: string[];
  /** The new domain is switched off, or will be, since it takes over the old one's limits. */
  isPaused: boolean;
}

type Move = (url: string) => string;

/** Follows a site to its new domain. One series moves at a time, so a move that was cut short can be sent again. */
@Injectable()
export class DomainMover {
  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly scans: Scans,
    private readonly limits: DomainLimits,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    private readonly identity: SeriesIdentity,
    private readonly seriesScans: SeriesScans,
    private readonly history: History,
  ) {}

  /** Says what the move does, and does it unless it is a dry run. */
  async planAndMove(change: DomainChange, author: Author): Promise<MoveOutlook> {
    const outlook = await this.plan(change);
    if (!change.dry_run) await this.carryOut(change, outlook, author);
    return outlook;
  }

  /** For modules written for 0.1.1. Gives the number of series that have a URL on the old domain. */
  async move(change: DomainChange, author = THE_SERVICE): Promise<number> {
    return (await this.planAndMove(change, author)).mangaIds.length;
  }

  private async plan({ old_domain: from, new_domain: host }: DomainChange): Promise<MoveOutlook> {
    const { read } = this.database;
    const to = domainOf(`https://${host}`);

    const move: Move = (url) => moveToDomain(url, from, host);
    const moving = await this.seriesOn(read, from, move);
    // The same domain may still lose its `www.`.
    if (from === host && moving.length === 0) throw new BadRequestException('new_domain must differ from old_domain.');
    const clashes: string[] = [];
    for (const series of moving.filter(({ mangaUrl }) => move(mangaUrl) !== mangaUrl)) {
      const twin = await this.identity.twinAt(read, series, move(series.mangaUrl));
      if (twin) clashes.push(`"${series.seriesTitle}" would get the URL of "${twin.seriesTitle}".`);
    }
    const urls = moving
      .flatMap(({ mangaUrl, fallbackUrls }) => [mangaUrl, ...fallbackUrls])
      .filter((url) => move(url) !== url);
    const limits = (await domainRepository.find(read, to)) ?? (await this.limits.of(read, from));
    return {
      mangaIds: moving.map(({ mangaId }) => mangaId),
      urls: urls.map((url) => ({ from: url, to: move(url) })),
      clashes,
      isPaused: !limits.isActive,
    };
  }

  private async carryOut(change: DomainChange, { mangaIds, clashes }: MoveOutlook, author: Author): Promise<void> {
    const { old_domain: from, new_domain: host } = change;
    const to = domainOf(`https://${host}`);
    const move: Move = (url) => moveToDomain(url, from, host);
    if (clashes[0]) {
      throw new ConflictException(
        `${clashes[0]} Delete one of each such pair (there are ${clashes.length}), and move again.`,
      );
    }

    // Every module moves its own rows, whatever their series.
    const mover = await this.database.write(async (tx) => {
      await this.limits.copy(tx, from, to);
      await this.identity.noteMove(tx, from, to);
      await this.events.emit(tx, 'domain.moved', { from, to, host });
      const message = `Moved ${mangaIds.length} series from ${from} to ${host}.`;
      return this.history.open(tx, author, { type: 'domain.moved', domain: from, message, data: { from, to: host } });
    }, WriteScope.everything);
    for (const mangaId of distinct([...mangaIds, ...(await this.workOn(this.database.read, from))])) {
      await this.database.write(async (tx) => {
        await this.moveSeries(tx, mangaId, move, mover);
        await this.moveRecords(tx, mangaId, move);
        await this.replan(tx, mangaId);
        await this.moveReviews(tx, mangaId, move, from, to);
        await this.moveTasks(tx, mangaId, move);
        await this.moveScans(tx, mangaId, from, to);
      }, WriteScope.series(mangaId));
      await setImmediate();
    }
  }

  /** The old domain's watch may have put its next scan off. */
  private async replan(tx: Transaction, mangaId: string): Promise<void> {
    const series = await seriesRepository.find(tx, mangaId);
    if (series) await this.seriesScans.bringForward(tx, series);
  }

  private async seriesOn(reader: Reader, domain: string, move: Move): Promise<Series[]> {
    const found = await seriesRepository.mentioning(reader, domain);
    const urlsOf = (series: Series): string[] => [
      series.mangaUrl,
      ...series.fallbackUrls,
      ...Object.keys(series.chapterOverrides),
    ];
    return found.filter((series) => urlsOf(series).some((url) => move(url) !== url));
  }

  /** Jobs have work for series that are not registered. */
  private async workOn(reader: Reader, domain: string): Promise<string[]> {
    return [...(await scanRepository.mangaIdsOn(reader, domain)), ...(await taskRepository.mangaIdsOn(reader, domain))];
  }

  private async moveSeries(tx: Transaction, mangaId: string, move: Move, author: Author): Promise<void> {
    const series = await seriesRepository.find(tx, mangaId);
    if (!series) return;
    const overrides = Object.entries(series.chapterOverrides).map(([url, number]) => [move(url), number] as const);
    const moved = await seriesRepository.change(tx, series, {
      ...urlColumns(move(series.mangaUrl)),
      fallbackUrls: series.fallbackUrls.map(move),
      chapterOverrides: Object.fromEntries(overrides),
      updatedAt: this.clock.nowIso(),
    });
    const data = differenceOf(addressesOf(series), addressesOf(moved));
    if (data) {
      const message = `Its ${listNames(data)} followed a site to its new domain.`;
      await this.history.record(tx, author, { type: 'domain.moved', series: moved, message, data });
    }
    const report = await seriesRepository.reportOf(tx, mangaId);
    if (!report) return;
    const notices = report.notices.map((notice) => ({
      ...notice,
      chapter_url: notice.chapter_url && move(notice.chapter_url),
    }));
    const details = report.details && {
      ...report.details,
      coverUrl: report.details.coverUrl && move(report.details.coverUrl),
    };
    const dismissed = report.dismissed.map((lack) => lack.replace(/(?<= )https?:\S+$/, move));
    const entryCounts = moveKeys(report.entryCounts, move);
    await seriesRepository.saveReport(tx, { ...report, notices, details, dismissed, entryCounts });
  }

  private async moveRecords(tx: Transaction, mangaId: string, move: Move): Promise<void> {
    for (const record of await chapterRepository.ofSeries(tx, mangaId)) {
      await chapterRepository.change(tx, record, {
        listedUrl: record.listedUrl && move(record.listedUrl),
        publishedUrl: record.publishedUrl && move(record.publishedUrl),
        candidates: moveCandidates(record.candidates, move),
        bindings: moveCandidates(record.bindings, move),
        shortEntries: moveKeys(record.shortEntries, move),
        newer: record.newer && { ...record.newer, url: move(record.newer.url) },
      });
    }
  }

  private async moveReviews(tx: Transaction, mangaId: string, move: Move, from: string, to: string): Promise<void> {
    for (const review of await reviewRepository.ofSeries(tx, mangaId)) {
      const cause = review.cause
        .split(' ')
        .map((word) => (word.split(/[/:]/)[0] === from ? to + word.slice(from.length) : word))
        .join(' ');
      await reviewRepository.save(tx, { ...review, cause, entries: moveCandidates(review.entries, move) });
    }
  }

  private async moveTasks(tx: Transaction, mangaId: string, move: Move): Promise<void> {
    for (const task of await taskRepository.unfinished(tx, mangaId)) {
      await this.tasks.change(tx, task, routeTo(moveCandidates(task.candidates, move), task.candidateIndex));
    }
  }

  /** A scan that is running starts again, or it would bring the old URLs back. */
  private async moveScans(tx: Transaction, mangaId: string, from: string, to: string): Promise<void> {
    const rename = (domain: string): string => (domain === from ? to : domain);
    for (const scan of await scanRepository.ofSeries(tx, mangaId)) {
      await this.scans.release(tx, scan, { domain: rename(scan.domain), domains: scan.domains.map(rename) });
      tx.afterCommit(() => this.signals.emit('revoked', scan.id));
    }
  }
}

function addressesOf({ mangaUrl, fallbackUrls, chapterOverrides }: Series): object {
  return { manga_url: mangaUrl, fallback_urls: fallbackUrls, chapter_overrides: chapterOverrides };
}

function moveKeys<Value>(byUrl: Record<string, Value>, move: Move): Record<string, Value> {
  return Object.fromEntries(Object.entries(byUrl).map(([url, value]) => [move(url), value]));
}

function moveCandidates<Placed extends { url: string; seriesUrl: string }>(candidates: Placed[], move: Move): Placed[] {
  return candidates.map((candidate) => ({
    ...candidate,
    url: move(candidate.url),
    seriesUrl: move(candidate.seriesUrl),
  }));
}
