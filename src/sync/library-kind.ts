import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { StartupError } from '../common/startup-error.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { StoredValue } from '../database/stored-value.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Events } from '../events/events.js';
import { Library } from '../library/library.js';
import { chapterRepository } from './store/chapter.repository.js';
import { seriesRepository } from './store/series.repository.js';
import { taskRepository } from './store/task.repository.js';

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
    private readonly events: Events,
  ) {}

  async onModuleInit(): Promise<void> {
    if ((await LIBRARY_KIND.get(this.database.read)) === this.library.kind) return;
    await this.database.write(async (tx) => {
      const [before, now] = [await LIBRARY_KIND.get(tx), this.library.kind];
      if (before === now) return;
      const isInUse = before !== undefined && ((await seriesRepository.any(tx)) || (await chapterRepository.any(tx)));
      if (isInUse && !this.settings.switchLibrary) {
        throw new StartupError(`This database's ${describeMismatch(before, now)} ${SWITCH_REMEDY}`);
      }
      if (isInUse) await this.forgetLibrary(tx);
      await LIBRARY_KIND.set(tx, now);
    }, WriteScope.everything);
  }

  private async forgetLibrary(tx: Transaction): Promise<void> {
    this.logger.warn(`Changing to a ${this.library.kind} library. Each series' next scan compares with that.`);
    for (const repository of [seriesRepository, chapterRepository, taskRepository]) await repository.forgetLibrary(tx);
    await this.events.emit(tx, 'library.switched', { kind: this.library.kind });
  }
}
