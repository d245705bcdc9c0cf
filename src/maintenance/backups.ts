import { randomBytes } from 'node:crypto';
import type { ReadStream } from 'node:fs';
import { open, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { ConflictException, Injectable, InternalServerErrorException, Logger } from '@nestjs/common';
import { entriesOf, isPartFile, makeFolder, unlessAbsent } from '../common/files/files.js';
import { messageOf } from '../common/text/text.js';
import { Clock, DAY_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { backupFolderOf, backUpSqlite, USE_PG_DUMP } from '../database/sqlite-backup.js';
import { DamagedDatabaseError } from '../database/sqlite-check.js';
import { DatabaseWatch } from '../limits/database-watch.js';
import { BACKUPS, UnstoredOutages } from '../limits/unstored-outages.js';
import { SyncService } from '../sync/index.js';

const NIGHTLY_NAME = /^nightly-\d{4}-\d\d-\d\d\.db$/;

@Injectable()
export class Backups {
  private readonly logger = new Logger(Backups.name);
  private readonly folder: string;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    private readonly outages: UnstoredOutages,
    private readonly databaseWatch: DatabaseWatch,
  ) {
    this.folder = backupFolderOf(settings.databasePath);
  }

  /** One for each day, made in its first hour that the server runs, so a machine that sleeps at night has them too. */
  async makeNightlyIfDue(): Promise<void> {
    if (this.settings.databaseUrl) return;
    const day = new Date(this.clock.now()).toLocaleDateString('sv', { timeZone: this.settings.timeZone });
    const name = `nightly-${day}.db`;
    const names = (await entriesOf(this.folder)).map((entry) => entry.name);
    // Copies of a database that has been lost and made anew must not push the good ones out.
    if (names.includes(name) || !(await this.sync.series.any(this.database.read))) return;
    try {
      for (const part of names.filter(isPartFile)) await this.removeIfStale(join(this.folder, part));
      await this.replaceOldest(name, names.filter((one) => NIGHTLY_NAME.test(one)).sort());
    } catch (error) {
      this.outages.begin(
        BACKUPS,
        "Today's backup could not be made.",
        `${messageOf(error)} It is tried again every hour.`,
      );
      throw error;
    }
    this.outages.end(BACKUPS);
    this.logger.log(`Backed the database up as ${name}.`);
  }

  async download(): Promise<{ stream: ReadStream; length: number }> {
    if (this.settings.databaseUrl) throw new ConflictException(USE_PG_DUMP);
    const path = join(this.folder, `.download-${randomBytes(6).toString('hex')}.part`);
    await this.backUpAs(path);
    const file = await open(path);
    const { size } = await file.stat();
    // The open file can still be read, and nothing is left if the download is cut.
    await rm(path);
    return { stream: file.createReadStream(), length: size };
  }

  /** The oldest go once the new one is there, unless it fits only in their place. */
  private async replaceOldest(name: string, older: readonly string[]): Promise<void> {
    const removeAllBut = async (kept: number): Promise<void> => {
      for (const old of older.slice(0, Math.max(older.length - kept, 0))) {
        await rm(join(this.folder, old), { force: true });
      }
    };
    const { backupsKept } = this.settings;
    if (!(await this.hasRoom())) await removeAllBut(Math.max(backupsKept - 1, 1));
    // Filling the disk in vain would stop the database too.
    if (!(await this.hasRoom())) throw new Error(`${this.folder} has no room. Free some space, or lower BACKUPS_KEPT.`);
    await this.backUpAs(join(this.folder, name));
    await removeAllBut(backupsKept - 1);
  }

  private async hasRoom(): Promise<boolean> {
    await makeFolder(this.folder);
    const { bavail, bsize } = await statfs(this.folder);
    const size = await this.database.read.value<number>(
      sql`SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()`,
    );
    return bavail * bsize > (size ?? 0);
  }

  private async backUpAs(path: string): Promise<void> {
    try {
      await backUpSqlite(this.settings.databasePath, path);
    } catch (cause) {
      if (!(cause instanceof DamagedDatabaseError)) throw cause;
      this.databaseWatch.noteDamage();
      const problem = `The database was not backed up: ${cause.message}. Restore an earlier backup.`;
      throw new InternalServerErrorException(problem, { cause });
    }
  }

  private async removeIfStale(path: string): Promise<void> {
    const stats = await unlessAbsent(stat(path), null);
    if (stats && Date.now() - stats.mtimeMs > DAY_MS) await rm(path, { force: true });
  }
}
