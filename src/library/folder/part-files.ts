import { rm, stat } from 'node:fs/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { entriesOf, isPartFile, unlessAbsent } from '../../common/files/files.js';
import { HOUR_MS, SECOND_MS } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { type Sql, sql } from '../../database/sql.js';
import { SeriesFolder } from './folder.entities.js';
import { LibraryRoot } from './library-root.js';

/** A cover or series.json is written in one go, and written again if it is lost. */
const SMALL_FILE_LIFE_MS = 2 * SECOND_MS;
const LATEST_SERIES_SWEPT = 50;

/** Removes the half-written files that a crash leaves in the library. */
@Injectable()
export class PartFiles implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly settings: Settings,
  ) {}

  /** Outside a fleet, nobody else writes, so every part is dead. They lie where work was last done. */
  async onModuleInit(): Promise<void> {
    if (this.settings.databaseUrl || !(await this.database.read.exists(SeriesFolder))) return;
    const latest = (table: Sql): Sql =>
      sql`SELECT manga_id FROM (SELECT manga_id FROM ${table} ORDER BY updated_at DESC LIMIT ${LATEST_SERIES_SWEPT}) AS latest`;
    const wasBusy = sql`manga_id IN (
      SELECT manga_id FROM manga_sync_tasks WHERE status = 'uploading'
      UNION ${latest(sql`manga_registry`)} UNION ${latest(sql`sync_jobs`)})`;
    for (const folder of await this.database.read.find(SeriesFolder, wasBusy)) {
      // A library that cannot be read is an outage for later, not a reason not to start.
      await this.remove(folder, () => true).catch(() => undefined);
    }
  }

  /** Those with `label` are known to be dead. Any other may be in use, until it has lain untouched for long enough. */
  removeDead(folder: SeriesFolder, label?: string): Promise<void> {
    return this.remove(folder, (name, ageMs) => {
      if (label !== undefined && name.startsWith(`.${label}-`)) return true;
      return ageMs > (name.startsWith('.file-') ? SMALL_FILE_LIFE_MS : HOUR_MS);
    });
  }

  private async remove(folder: SeriesFolder, isDead: (name: string, ageMs: number) => boolean): Promise<void> {
    const names = (await entriesOf(this.root.resolve(folder.path))).map(({ name }) => name);
    for (const name of names.filter(isPartFile)) {
      const path = this.root.resolve(folder.path, name);
      const stats = await unlessAbsent(stat(path), null);
      if (stats && isDead(name, Date.now() - stats.mtimeMs)) await rm(path, { force: true });
    }
  }
}
