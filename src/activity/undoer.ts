import { setImmediate } from 'node:timers/promises';
import { ConflictException, ForbiddenException, HttpException, Injectable } from '@nestjs/common';
import { isAtLeast, type KeyHolder } from '../api/roles.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { DomainEditor, type DomainRevision, domainScope } from '../domains/domain-editor.js';
import type { Author } from '../history/author.js';
import type { Entry } from '../history/history.entities.js';
import { History } from '../history/history.js';
import { historyRepository } from '../history/history.repository.js';
import type { PathChange } from '../manga/dto/file-changes.js';
import { FileChanges } from '../manga/file-changes.js';
import { type Removal, type Revision, SeriesEditor } from '../manga/series-editor.js';
import { type Series, SyncService } from '../sync/index.js';
import type { Undone } from './activity.dto.js';

const UNDONE_ALREADY = 'It has been undone already.';
const REMEDIES: Partial<Record<string, string>> = {
  'series.added': 'Delete the series instead.',
  'series.restored': 'Delete the series instead.',
  'bulk.added': 'Delete the series instead.',
  'domain.moved': 'Move the domain back instead.',
  'review.rejected': 'Approve the review instead.',
  'key.revoked': 'Make a new key instead.',
};

/** Takes back deletes and changes. What it does is itself recorded, and a change can be undone in turn. */
@Injectable()
export class Undoer {
  constructor(
    private readonly database: Database,
    private readonly editor: SeriesEditor,
    private readonly files: FileChanges,
    private readonly domains: DomainEditor,
    private readonly sync: SyncService,
    private readonly history: History,
    private readonly clock: Clock,
  ) {}

  /** @throws HttpException */
  async undo(entry: Entry, holder: KeyHolder): Promise<Undone> {
    if (entry.undoneAt) throw new ConflictException(UNDONE_ALREADY);
    if (!entry.canUndo) {
      throw new ConflictException(
        `This cannot be undone. ${REMEDIES[entry.type] ?? 'Only deletes and changes of settings can.'}`,
      );
    }
    if (entry.type === 'domain.changed' && !isAtLeast(holder.role, 'admin')) {
      throw new ForbiddenException("Undoing a domain's change needs the role admin.");
    }
    if (entry.partCount > 0) return this.undoParts(entry, holder);
    await this.undoOne(entry, holder);
    return { undone: 1, refused: [] };
  }

  /** A part that cannot be undone stops no other, and the whole can be tried again. */
  private async undoParts({ id }: Entry, holder: KeyHolder): Promise<Undone> {
    const { read } = this.database;
    const author = this.history.bulk(holder, 'bulk.undone', 'Undid the changes to {count} series.', { undone_id: id });
    const outcome: Undone = { undone: 0, refused: [] };
    for (const partId of await historyRepository.undoablePartsOf(read, id)) {
      const part = await historyRepository.byId(read, partId);
      try {
        if (part) await this.undoOne(part, author);
        outcome.undone++;
      } catch (error) {
        if (!(error instanceof HttpException)) throw error;
        outcome.refused.push({ id: partId, series_title: part?.seriesTitle ?? null, reason: error.message });
      }
      await setImmediate();
    }
    const [first] = outcome.refused;
    if (!first) await this.database.write((tx) => this.noteUndone(tx, id), WriteScope.housekeeping);
    if (outcome.undone > 0) return outcome;
    throw new ConflictException(
      first ? `None of it can be undone. "${first.series_title ?? ''}": ${first.reason}` : UNDONE_ALREADY,
    );
  }

  private async undoOne({ id, type, mangaId, data }: Entry, author: Author): Promise<void> {
    const ofSeries = WriteScope.registry.and(WriteScope.series(mangaId ?? ''));
    const scope = type === 'domain.changed' ? domainScope((data as DomainRevision).domain) : ofSeries;
    if (type === 'series.moved') {
      await this.files.moveBack(await this.seriesOf(this.database.read, mangaId), data as PathChange, author);
    }
    await this.database.write(async (tx) => {
      const kept = await historyRepository.undoDataOf(tx, id);
      if (!kept) throw new ConflictException(UNDONE_ALREADY);
      if (type === 'series.deleted') await this.editor.undoRemoval(tx, kept as Removal, author);
      if (type === 'series.changed') {
        await this.editor.undoChange(tx, await this.seriesOf(tx, mangaId), kept as Revision, author);
      }
      if (type === 'domain.changed') await this.domains.undoChange(tx, kept as DomainRevision, author);
      await this.noteUndone(tx, id);
    }, scope);
  }

  private async seriesOf(reader: Reader, mangaId: string | null): Promise<Series> {
    const series = await this.sync.series.find(reader, mangaId ?? '');
    if (!series) throw new ConflictException('The series has been deleted since. Undo that first.');
    return series;
  }

  private noteUndone(tx: Transaction, id: string): Promise<void> {
    return historyRepository.noteUndone(tx, id, this.clock.nowIso());
  }
}
