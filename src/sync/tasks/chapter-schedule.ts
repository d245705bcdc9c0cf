import { Injectable } from '@nestjs/common';
import { lowest } from '../../common/lists.js';
import type { Service } from '../../common/service-error.js';
import { Clock, earliest } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import { noneOf, type Sql, sql } from '../../database/sql.js';
import { Library } from '../../library/library.js';
import { AUTO_SOURCE } from '../../limits/domain-limits.js';
import type { HoldSnapshot } from '../../limits/hold-snapshot.js';
import { type Hold, PUBLISHING } from '../../limits/hold.entity.js';
import { Holds } from '../../limits/holds.js';
import { Sources } from '../../sources/sources.js';
import { Task } from './task.entity.js';

/** A task that may start. If there are `probes`, it goes as the probe of those outages. */
export type Offer = PublishOffer | FetchOffer;

export interface PublishOffer {
  stage: 'publish';
  task: Task;
  probes: Hold[];
}

/** The best lane of a domain that has a free slot and whose delay has passed. */
export interface FetchOffer {
  stage: 'fetch';
  domain: string;
  mangaId: string;
  /** How many chapters the domain would let start at once. */
  room: number;
  /** Lower goes first. */
  order: number[];
  probes: Hold[];
}

export interface Offers {
  /** A domain makes one offer at a time, since taking it changes the next. */
  offers: Offer[];
  nextAt: number | null;
}

interface DomainRow {
  domain: string;
  manga_id: string;
  rank: number;
  last_turn: number;
  last_claim_at: number;
  delay_ms: number;
  room: number;
  source: string;
}

/** Says which chapters may start now, and when to look again. */
@Injectable()
export class ChapterSchedule {
  /** What a chapter needs on its way into the library. */
  readonly libraryServices: Service[];
  /** Fetching pauses while this many archives wait to be published. A fleet raises it to match its size. */
  maxWaitingArchives: number;

  constructor(
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly clock: Clock,
    private readonly settings: Settings,
    library: Library,
  ) {
    const services = [PUBLISHING, ...library.services.read, ...library.services.stage, ...library.services.commit];
    this.libraryServices = [...new Set(services)];
    this.maxWaitingArchives = 2 * settings.chapterSlots;
  }

  async offers(reader: Reader, limit: number): Promise<Offers> {
    const holds = await this.holds.snapshot(reader);
    const library = holds.clearance(this.libraryServices, 'chapter');
    if (!library.isOpen) return { offers: [], nextAt: library.until };

    const publishes = await this.publishOffers(reader, holds, limit);
    const fetches = await this.fetchOffers(reader, holds);
    const nextAt = earliest(publishes.nextAt, fetches.nextAt);
    if (library.probes.length > 0) {
      const probe = await this.libraryProbe(
        reader,
        publishes.offers[0],
        lowest(fetches.offers, ({ order }) => order),
      );
      return {
        offers: probe ? [{ ...probe, probes: [...new Set([...probe.probes, ...library.probes])] }] : [],
        nextAt,
      };
    }
    const waiting = (await reader.count(Task, sql`status = 'scraped' AND ${isFree(holds)}`)) - publishes.offers.length;
    return { offers: [...publishes.offers, ...(waiting < this.maxWaitingArchives ? fetches.offers : [])], nextAt };
  }

  /** What one domain offers, once its previous offer has been taken. */
  async nextFrom(reader: Reader, domain: string): Promise<Offers> {
    return this.fetchOffers(reader, await this.holds.snapshot(reader), sql`g.domain = ${domain}`);
  }

  /** The task that an offer stands for. A probe is the one least recently tried, so that one bad chapter is no outage. */
  async taskFor(reader: Reader, { mangaId, domain, probes }: FetchOffer): Promise<Task | null> {
    const order = probes.length > 0 ? sql`tried_at, rank, chapter_number` : sql`rank, chapter_number`;
    const inLane = sql`manga_id = ${mangaId} AND domain = ${domain} AND status = 'pending'`;
    return reader.findOne(Task, sql`${inLane} AND ready_at <= ${this.clock.now()} ORDER BY ${order}`);
  }

  private async publishOffers(
    reader: Reader,
    holds: HoldSnapshot,
    limit: number,
  ): Promise<Offers & { offers: PublishOffer[] }> {
    const now = this.clock.now();
    const scraped = sql`status = 'scraped' AND ${isFree(holds)}`;
    const tasks = await reader.find(Task, sql`${scraped} AND ready_at <= ${now} ORDER BY tried_at LIMIT ${limit}`);
    const nextAt = await reader.value<number>(
      sql`SELECT MIN(ready_at) FROM manga_sync_tasks WHERE ${scraped} AND ready_at > ${now}`,
    );
    return { offers: tasks.map((task) => ({ stage: 'publish', task, probes: [] })), nextAt };
  }

  private async fetchOffers(
    reader: Reader,
    holds: HoldSnapshot,
    where = sql`TRUE`,
  ): Promise<Offers & { offers: FetchOffer[] }> {
    const now = this.clock.now();
    const offers: FetchOffer[] = [];
    let nextAt = await reader.value<number>(sql`SELECT MIN(ready_at) FROM lanes WHERE ready_at > ${now}`);
    for (const row of await this.readyDomains(reader, holds, where)) {
      if (row.room <= 0) continue;
      const clearance = holds.clearance(this.sources.servicesFor(row, 'chapter'), 'chapter');
      const turnAt = row.last_claim_at + row.delay_ms;
      if (!clearance.isOpen || turnAt > now) {
        nextAt = earliest(nextAt, clearance.isOpen ? turnAt : clearance.until);
        continue;
      }
      const { probes } = clearance;
      const room = row.delay_ms > 0 || probes.length > 0 ? 1 : row.room;
      const offer = { stage: 'fetch', domain: row.domain, room, probes } as const;
      if (probes.length === 0) offers.push({ ...offer, mangaId: row.manga_id, order: [1, row.rank, row.last_turn] });
      else {
        offers.push({
          ...offer,
          mangaId: await this.longestWaiting(reader, holds, row),
          order: [0, row.last_claim_at],
        });
      }
    }
    return { offers, nextAt };
  }

  /** Each active domain that has a ready lane, with its best lane. */
  private readyDomains(reader: Reader, holds: HoldSnapshot, where: Sql): Promise<DomainRow[]> {
    const { defaultDomainDelayMs, defaultDomainConcurrency } = this.settings;
    return reader.rows<DomainRow>(sql`
      SELECT g.domain, g.last_claim_at, l.manga_id, l.rank, l.last_turn,
        COALESCE(d.delay_between_chapters_ms, ${defaultDomainDelayMs}) AS delay_ms,
        COALESCE(d.source, ${AUTO_SOURCE}) AS source,
        COALESCE(d.max_concurrent_chapters, ${defaultDomainConcurrency}) -
          (SELECT COUNT(*) FROM manga_sync_tasks WHERE status = 'scraping' AND domain = g.domain) AS room
      FROM domain_gates g
      CROSS JOIN lanes l
      LEFT JOIN source_domains d ON d.domain = g.domain
      WHERE ${where}
        AND l.domain = g.domain
        AND l.manga_id = (
          SELECT manga_id FROM lanes
          WHERE domain = g.domain AND ready_at <= ${this.clock.now()} AND ${isFree(holds)}
          ORDER BY rank, last_turn LIMIT 1)
        AND COALESCE(d.is_active, TRUE)`);
  }

  private async longestWaiting(reader: Reader, holds: HoldSnapshot, row: DomainRow): Promise<string> {
    const ready = sql`domain = ${row.domain} AND ready_at <= ${this.clock.now()} AND ${isFree(holds)}`;
    return (
      (await reader.value<string>(sql`SELECT manga_id FROM lanes WHERE ${ready} ORDER BY last_turn LIMIT 1`)) ??
      row.manga_id
    );
  }

  /** Archives that wait go first. Only when each has failed since the last fetch is another fetched, in case they are the trouble. */
  private async libraryProbe(reader: Reader, publish?: PublishOffer, fetch?: FetchOffer): Promise<Offer | undefined> {
    if (!publish || !fetch) return publish ?? fetch;
    const lastFetchAt = await reader.value<number>(sql`SELECT MAX(last_claim_at) FROM domain_gates`);
    return publish.task.triedAt <= (lastFetchAt ?? 0) ? publish : fetch;
  }
}

/** Publishing goes before fetching. */
export function bestOf(offers: readonly Offer[]): Offer | undefined {
  return lowest(offers, (offer) => (offer.stage === 'publish' ? [-1] : offer.order));
}

function isFree(holds: HoldSnapshot): Sql {
  return noneOf(sql`manga_id`, holds.heldMangaIds());
}
