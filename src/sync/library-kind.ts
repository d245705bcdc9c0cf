import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { StartupError } from '../common/startup-error.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { StoredValue } from '../database/stored-value.js';
import type { Transaction } from '../database/transaction.js';
import { Library } from '../library/library.js';
import { ChapterRecord } from './chapters/chapter-record.entity.js';
import { Series } from './series/series.entity.js';

const LIBRARY_KIND = new StoredValue<string>('library_kind');

export const SWITCH_REMEDY =
  'Check UPLOADER_BASE_URL and BACKEND_API_URL, or set SWITCH_LIBRARY=true for one start to change over.';

export function describeMismatch(before: string, now: string): string {
  return `series were synced to a ${before} library, but the settings name a ${now} library.`;
}

/** With a lost `.env`, a site's whole catalogue would be downloaded into a folder. This refuses to start instead. */
@Injectable()
export class LibraryKind implements OnModuleInit {
  private readonly logger = new Logger(LibraryKind.name);

  constructor(
    private readonly database: Database,
    private readonly library: Library,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): Promise<void> {
    return this.database.write(async (tx) => {
      const [before, now] = [await LIBRARY_KIND.get(tx), this.library.kind];
      if (before === now) return;
      const isInUse = before !== undefined && ((await tx.exists(Series)) || (await tx.exists(ChapterRecord)));
      if (isInUse && !this.settings.switchLibrary) {
        throw new StartupError(`This database's ${describeMismatch(before, now)} ${SWITCH_REMEDY}`);
      }
      if (isInUse) await this.forgetLibrary(tx);
      await LIBRARY_KIND.set(tx, now);
    });
  }

  private async forgetLibrary(tx: Transaction): Promise<void> {
    this.logger.warn(`Changing to a ${this.library.kind} library. Each series' next scan compares with that.`);
    await tx.run(sql`UPDATE manga_registry SET backend_chapter_count = 0, backend_last_chapter = NULL`);
    await tx.run(
      sql`UPDATE chapters SET in_library = FALSE, library_id = NULL, seen_at = NULL, published_at = NULL, published_url = NULL`,
    );
    await tx.run(sql`UPDATE manga_sync_tasks SET commit_state = 'none', replaces = FALSE`);
    await tx.run(sql`DELETE FROM library_files`);
  }
}
