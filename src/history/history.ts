import { Injectable, Logger } from '@nestjs/common';
import { oneLine } from '../common/text/text.js';
import { Clock, DAY_MS, toIso } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import type { Transaction } from '../database/transaction.js';
import { type EventData, PUBLIC_EVENT_TYPES, type PublicEventType } from '../events/event.js';
import { Events } from '../events/events.js';
import { Pruning } from '../runtime/pruning.js';
import { type Author, type Bulk, THE_SERVICE } from './author.js';
import { EVENT_MESSAGES } from './describe-event.js';
import type { EntryType } from './entry-types.js';
import { type Entry, NO_BULK } from './history.entities.js';
import { historyRepository } from './history.repository.js';
import { orderedId } from './ordered-id.js';

/** Whoever may read series may read this, so it must hold no secret. */
export interface NewEntry {
  type: EntryType;
  message: string;
  series?: { mangaId: string; seriesTitle: string; sourceDomain?: string };
  /** For the log, where it is about a site. */
  domain?: string;
  chapterNumber?: number;
  data?: object;
  /** What it takes to undo it, which is never shown. */
  undo?: object;
}

const NO_SUBJECT = { mangaId: null, seriesTitle: null, chapterNumber: null };

/** Keeps what happened, and who did it. */
@Injectable()
export class History {
  private readonly logger = new Logger(History.name);

  constructor(
    private readonly clock: Clock,
    { historyDays }: Settings,
    events: Events,
    pruning: Pruning,
  ) {
    historyRepository.pruneWith(pruning, () => clock.now() - historyDays * DAY_MS);
    for (const type of PUBLIC_EVENT_TYPES) {
      events.observe(type, (tx, data) => this.store(tx, THE_SERVICE, entryOf(type, data)));
    }
  }

  /** Call it in the transaction that makes the change. */
  async record(tx: Transaction, author: Author, entry: NewEntry): Promise<void> {
    await this.storeAndLog(tx, author, entry);
  }

  /** An author whose changes are the parts of one entry. `{count}` in the message stands for their number. */
  bulk({ actor }: Author, type: EntryType, message: string, data: object = {}): Author {
    return { actor, bulk: { id: orderedId(this.clock.now()), type, message, data } };
  }

  /** Stores a bulk's entry ahead of its parts, for a change that is more than they are. */
  async open(tx: Transaction, { actor }: Author, entry: NewEntry & Omit<Bulk, 'id'>): Promise<Author> {
    const { id } = await this.storeAndLog(tx, { actor }, entry);
    return { actor, bulk: { id, type: entry.type, message: entry.message, data: entry.data } };
  }

  private async storeAndLog(tx: Transaction, author: Author, entry: NewEntry): Promise<Entry> {
    const stored = await this.store(tx, author, entry);
    const { type, actor, mangaId, seriesTitle, chapterNumber, message } = stored;
    const domain = entry.domain ?? entry.series?.sourceDomain;
    const fields = {
      type,
      actor,
      ...(mangaId && { manga_id: mangaId }),
      ...(chapterNumber !== null && { chapter: chapterNumber }),
      ...(domain && { domain }),
    };
    tx.afterCommit(() => this.logger.log(seriesTitle ? `${seriesTitle}: ${message}` : message, fields));
    return stored;
  }

  private async store(tx: Transaction, { actor, bulk }: Author, given: NewEntry): Promise<Entry> {
    const { type, message, series, chapterNumber = null, data = {}, undo } = given;
    const now = this.clock.now();
    const common = { at: toIso(now), actor, canUndo: undo !== undefined, undoneAt: null };
    if (bulk) {
      await historyRepository.countPart(tx, { ...common, ...NO_SUBJECT, ...bulk, bulkId: NO_BULK, partCount: 1 });
    }
    const entry = await historyRepository.insert(tx, {
      ...common,
      id: orderedId(now),
      type,
      mangaId: series?.mangaId ?? null,
      seriesTitle: series?.seriesTitle ?? null,
      chapterNumber,
      message: oneLine(message, 1000),
      data,
      bulkId: bulk?.id ?? NO_BULK,
      partCount: 0,
    });
    if (undo) await historyRepository.keepUndoData(tx, entry.id, undo);
    return entry;
  }
}

function entryOf<Type extends PublicEventType>(type: Type, event: EventData[Type]): NewEntry {
  const {
    manga_id: mangaId,
    series_title: seriesTitle = '',
    ...data
  } = event as Partial<EventData['chapter.published']>;
  const series = mangaId === undefined ? undefined : { mangaId, seriesTitle };
  return { type, message: EVENT_MESSAGES[type](event), series, chapterNumber: data.chapter_number, data };
}
