import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { type Series, SyncService } from '../sync/index.js';
import { CSV_HEADER, toCsvLine } from './csv/write-series-file.js';
import { exportedSettings } from './row-edits.js';

const SERIES_PER_STEP = 500;

/** Writes the registry as CSV, in steps that delay nothing else. */
@Injectable()
export class Exporter {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly folders: SeriesFolders,
  ) {}

  async *csv(): AsyncIterable<string> {
    yield CSV_HEADER;
    for (let last: Series | undefined; ;) {
      await setImmediate();
      const step = await this.sync.series.after(this.database.read, last, SERIES_PER_STEP);
      last = step.at(-1);
      if (!last) return;
      const paths = await this.folders.pathsOf(this.database.read, step);
      const lineOf = (series: Series): string =>
        toCsvLine({ manga_id: series.mangaId, ...exportedSettings(series, paths.get(series.mangaId)) });
      yield step.map(lineOf).join('');
    }
  }
}
