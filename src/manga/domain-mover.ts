import { setImmediate } from 'node:timers/promises';
import { BadRequestException, Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { Clock } from '../common/time/clock.js';
import { moveToDomain } from '../common/urls.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { contains, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { SourceDomain } from '../limits/domain.entities.js';
import { Askers } from '../sync/askers.js';
import { ChapterRecord } from '../sync/chapters/chapter-record.entity.js';
import { recordsOf } from '../sync/chapters/chapter-records.js';
import { Scan } from '../sync/scans/scan.entity.js';
import { Scans } from '../sync/scans/scans.js';
import { findReport, findSeries } from '../sync/series/find-series.js';
import { ScanReport, Series, urlColumns } from '../sync/series/series.entity.js';
import { routeTo } from '../sync/tasks/candidates.js';
import { type Candidate, IS_UNFINISHED, Task } from '../sync/tasks/task.entity.js';
import { Tasks } from '../sync/tasks/tasks.js';
import type { DomainMove } from './dto/series-input.js';

type Move = (url: string) => string;

/** Follows a site to its new domain. One series moves at a time, so a move that was cut short can be sent again. */
@Injectable()
export class DomainMover {
  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly scans: Scans,
    private readonly askers: Askers,
    private readonly limits: DomainLimits,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
  ) {}

  /** Gives the number of series that have a URL on the old domain. */
  async move({ old_domain: from, new_domain: to, dry_run: isDryRun }: DomainMove): Promise<number> {
    if (from === to) throw new BadRequestException('new_domain must differ from old_domain.');
    const move: Move = (url) => moveToDomain(url, from, to);
    const mangaIds = await this.seriesOn(this.database.read, from, move);
    if (isDryRun) return mangaIds.length;

    await this.database.write(async (tx) => {
      await this.copyLimits(tx, from, to);
      await this.events.emit(tx, 'domain.moved', { from, to });
    });
    for (const mangaId of distinct([...mangaIds, ...(await this.workOn(this.database.read, from))])) {
      await this.database.write(async (tx) => {
        await this.moveSeries(tx, mangaId, move);
        await this.moveRecords(tx, mangaId, move);
        await this.moveTasks(tx, mangaId, move);
        await this.moveScans(tx, mangaId, from, to);
        await this.askers.reconcile(tx, mangaId);
      }, mangaId);
      await setImmediate();
    }
    return mangaIds.length;
  }

  private async seriesOn(reader: Reader, domain: string, move: Move): Promise<string[]> {
    const mentions = sql`${contains(sql`fallback_urls`, domain)} OR ${contains(sql`chapter_overrides`, domain)}`;
    const found = await reader.find(Series, sql`source_domain = ${domain} OR ${mentions}`);
    const urlsOf = (series: Series): string[] => [
      series.mangaUrl,
      ...series.fallbackUrls,
      ...Object.keys(series.chapterOverrides),
    ];
    return found.filter((series) => urlsOf(series).some((url) => move(url) !== url)).map(({ mangaId }) => mangaId);
  }

  /** Jobs have work for series that are not registered. */
  private async workOn(reader: Reader, domain: string): Promise<string[]> {
    const rows = await reader.rows<{ manga_id: string }>(sql`
      SELECT manga_id FROM scans WHERE domain = ${domain}
      UNION SELECT manga_id FROM manga_sync_tasks WHERE domain = ${domain} AND ${IS_UNFINISHED}`);
    return rows.map((row) => row.manga_id);
  }

  private async copyLimits(tx: Transaction, from: string, to: string): Promise<void> {
    await this.limits.ensureGate(tx, to);
    const old = await tx.findOne(SourceDomain, sql`domain = ${from}`);
    const now = this.clock.nowIso();
    if (old) {
      await tx.insert(
        SourceDomain,
        { ...old, domain: to, createdAt: now, updatedAt: now },
        sql`ON CONFLICT DO NOTHING`,
      );
    }
  }

  private async moveSeries(tx: Transaction, mangaId: string, move: Move): Promise<void> {
    const series = await findSeries(tx, mangaId);
    if (!series) return;
    const overrides = Object.entries(series.chapterOverrides).map(([url, number]) => [move(url), number] as const);
    await tx.update(Series, series, {
      ...urlColumns(move(series.mangaUrl)),
      fallbackUrls: series.fallbackUrls.map(move),
      chapterOverrides: Object.fromEntries(overrides),
      updatedAt: this.clock.nowIso(),
    });
    const report = await findReport(tx, mangaId);
    if (!report) return;
    const notices = report.notices.map((notice) => ({
      ...notice,
      chapter_url: notice.chapter_url && move(notice.chapter_url),
    }));
    const details = report.details && {
      ...report.details,
      coverUrl: report.details.coverUrl && move(report.details.coverUrl),
    };
    await tx.update(ScanReport, report, { notices, details });
  }

  private async moveRecords(tx: Transaction, mangaId: string, move: Move): Promise<void> {
    for (const record of await recordsOf(tx, mangaId)) {
      await tx.update(ChapterRecord, record, {
        listedUrl: record.listedUrl && move(record.listedUrl),
        publishedUrl: record.publishedUrl && move(record.publishedUrl),
        candidates: moveCandidates(record.candidates, move),
      });
    }
  }

  private async moveTasks(tx: Transaction, mangaId: string, move: Move): Promise<void> {
    const tasks: Task[] = await this.tasks.unfinished(tx, mangaId);
    const lanesBefore = tasks.map((task) => ({ ...task }));
    for (const task of tasks) {
      await this.tasks.change(tx, task, routeTo(moveCandidates(task.candidates, move), task.candidateIndex));
    }
    await this.tasks.refresh(tx, [...lanesBefore, ...tasks]);
  }

  /** A scan that is running starts again, or it would bring the old URLs back. */
  private async moveScans(tx: Transaction, mangaId: string, from: string, to: string): Promise<void> {
    const rename = (domain: string): string => (domain === from ? to : domain);
    for (const scan of await tx.find(Scan, sql`manga_id = ${mangaId}`)) {
      await this.scans.release(tx, scan, { domain: rename(scan.domain), domains: scan.domains.map(rename) });
      tx.afterCommit(() => this.signals.emit('revoked', scan.id));
    }
  }
}

function moveCandidates(candidates: Candidate[], move: Move): Candidate[] {
  return candidates.map((candidate) => ({
    ...candidate,
    url: move(candidate.url),
    seriesUrl: move(candidate.seriesUrl),
  }));
}
