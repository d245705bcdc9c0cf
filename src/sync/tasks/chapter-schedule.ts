import { Injectable } from '@nestjs/common';
import { groupBy, lowest } from '../../common/lists.js';
import type { Service } from '../../common/service-error.js';
import { Clock, earliest } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import { Library, publishingServices } from '../../library/library.js';
import { Admission, type AdmissionSnapshot } from '../../limits/admission.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { domainRepository } from '../../limits/domain.repository.js';
import type { Hold } from '../../limits/hold.entity.js';
import { Sources } from '../../sources/sources.js';
import { laneRepository, type ReadyLane } from '../store/lane.repository.js';
import type { Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';

/** Fetching pauses while this many archives wait to be published. */
const WAITING_ARCHIVES_PER_SLOT = 2;
/** Some of the best lanes share a domain, or may not start. */
const SPARE_LANES = 12;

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
  /** When the domain last had a turn. */
  lastClaimAt: number;
  probes: Hold[];
}

export interface Offers {
  /** A domain makes one offer at a time, since taking it changes the next. */
  offers: Offer[];
  nextAt: number | null;
  /** Then taking one offer may change all the others. */
  isReopening?: boolean;
}

type FetchOffers = Offers & { offers: FetchOffer[] };

/** Says which chapters may start now, and when to ask again. */
@Injectable()
export class ChapterSchedule {
  readonly libraryServices: Service[];
  private slotsInAll: number;

  constructor(
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly clock: Clock,
    settings: Settings,
    library: Library,
  ) {
    this.libraryServices = publishingServices(library);
    this.slotsInAll = settings.chapterSlots;
  }

  /** A fleet has more chapter slots than this process. */
  setSlotsInAll(slots: number): void {
    this.slotsInAll = slots;
  }

  /** At least the best `limit`, or with `areAllWanted` every domain's. */
  async offers(reader: Reader, limit: number, areAllWanted = false): Promise<Offers> {
    const admission = await this.admission.snapshot(reader);
    const runningInAll = await runningIfReopening(reader, admission);
    const library = admission.verdictOn({
      work: 'chapter',
      services: this.libraryServices,
      runningInAll,
      mayProbe: true,
    });
    if (!library.isAdmitted) return { offers: [], nextAt: library.until };

    const archives = await taskRepository.archives(reader, admission.holds.heldMangaIds(), this.clock.now(), limit);
    const publishes = archives.ready.map((task): PublishOffer => ({ stage: 'publish', task, probes: [] }));
    const fetches =
      (areAllWanted ? null : await this.bestFetchOffers(reader, admission, limit)) ??
      (await this.fetchOffers(reader, admission));
    const nextAt = earliest(archives.nextAt, fetches.nextAt);
    if (library.probes.length > 0) {
      const probe = await this.libraryProbe(
        reader,
        publishes[0],
        await this.leastRecentlyTried(reader, admission, fetches.offers),
      );
      return {
        offers: probe ? [{ ...probe, probes: [...new Set([...probe.probes, ...library.probes])] }] : [],
        nextAt,
      };
    }
    const isBackedUp = archives.count - publishes.length >= WAITING_ARCHIVES_PER_SLOT * this.slotsInAll;
    return {
      offers: [...publishes, ...(isBackedUp ? [] : fetches.offers)],
      nextAt,
      isReopening: runningInAll !== undefined,
    };
  }

  /** What one domain offers, once its previous offer has been taken. */
  async nextFrom(reader: Reader, domain: string): Promise<Offers> {
    return this.fetchOffers(reader, await this.admission.snapshot(reader), domain);
  }

  /** Spares a look at every domain, if the best few lanes are all there are, or enough of them may start. */
  private async bestFetchOffers(
    reader: Reader,
    admission: AdmissionSnapshot,
    limit: number,
  ): Promise<FetchOffers | null> {
    const wanted = limit + SPARE_LANES;
    const lanes = await laneRepository.best(reader, this.clock.now(), admission.holds.heldMangaIds(), wanted);
    const ofEachDomain = [...groupBy(lanes, ({ domain }) => domain).values()].map(([best]) => best);
    const fetches = await this.offersOf(reader, admission, ofEachDomain);
    // A probe goes before any other lane, wherever its own is.
    const isEnough = fetches.offers.length >= limit && admission.domainsDown('chapter').length === 0;
    return lanes.length < wanted || isEnough ? fetches : null;
  }

  private async fetchOffers(reader: Reader, admission: AdmissionSnapshot, onlyDomain?: string): Promise<FetchOffers> {
    const lanes = await laneRepository.ready(reader, this.clock.now(), admission.holds.heldMangaIds(), onlyDomain);
    return this.offersOf(reader, admission, lanes);
  }

  private async offersOf(
    reader: Reader,
    admission: AdmissionSnapshot,
    lanes: readonly ReadyLane[],
  ): Promise<FetchOffers> {
    const [now, onHold] = [this.clock.now(), admission.holds.heldMangaIds()];
    const offers: FetchOffer[] = [];
    const runningInAll = await runningIfReopening(reader, admission);
    let nextAt = await laneRepository.nextReadyAt(reader, now);
    for (const lane of lanes) {
      const limits = this.limits.ofGate(lane);
      const services = this.sources.servicesFor(limits, 'chapter');
      const load = { running: lane.running, lastStartedAt: lane.last_claim_at };
      const verdict = admission.verdictOn({ work: 'chapter', services, limits, load, runningInAll, mayProbe: true });
      if (!verdict.isAdmitted) {
        nextAt = earliest(nextAt, verdict.until);
        continue;
      }
      const { room, probes } = verdict;
      const probed =
        probes.length > 0 ? await taskRepository.leastRecentlyTried(reader, lane.domain, now, onHold) : null;
      const order = probes.length > 0 ? [0, lane.last_claim_at] : [1, lane.rank, lane.last_turn];
      offers.push({
        stage: 'fetch',
        domain: lane.domain,
        mangaId: probed?.mangaId ?? lane.manga_id,
        room,
        order,
        lastClaimAt: lane.last_claim_at,
        probes,
      });
    }
    return { offers, nextAt };
  }

  private async leastRecentlyTried(
    reader: Reader,
    { holds }: AdmissionSnapshot,
    offers: readonly FetchOffer[],
  ): Promise<FetchOffer | undefined> {
    const offer = lowest(offers, ({ lastClaimAt }) => [lastClaimAt]);
    const task =
      offer && (await taskRepository.leastRecentlyTried(reader, offer.domain, this.clock.now(), holds.heldMangaIds()));
    return offer && { ...offer, mangaId: task?.mangaId ?? offer.mangaId };
  }

  /** Archives that wait go first. Only when each has failed since the last fetch is another fetched, in case they are the trouble. */
  private async libraryProbe(reader: Reader, publish?: PublishOffer, fetch?: FetchOffer): Promise<Offer | undefined> {
    if (!publish || !fetch) return publish ?? fetch;
    return publish.task.triedAt <= (await domainRepository.latestClaimAt(reader)) ? publish : fetch;
  }
}

function runningIfReopening(reader: Reader, { holds }: AdmissionSnapshot): Promise<number | undefined> {
  return holds.allowances.length > 0 ? taskRepository.countRunning(reader) : Promise.resolve(undefined);
}

/** Publishing goes before fetching. */
export function bestOf(offers: readonly Offer[]): Offer | undefined {
  return lowest(offers, (offer) => (offer.stage === 'publish' ? [-1] : offer.order));
}
