import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { type Series, SyncService } from '../sync/index.js';
import { CSV_HEADER, toCsvLine } from './csv/write-series-file.js';
import { toSeriesView } from './dto/series-views.js';

const SERIES_PER_STEP = 500;

/** Writes the registry as CSV, in steps that delay nothing else. */
@Injectable()
export class Exporter {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async *csv(): AsyncIterable<string> {
    yield CSV_HEADER;
    for (let last: Series | undefined; ;) {
      await setImmediate();
      const step = await this.sync.series.after(this.database.read, last, SERIES_PER_STEP);
      last = step.at(-1);
      if (!last) return;
      yield step.map(lineOf).join('');
    }
  }
}

/** A stand-in title is left out, so that the source still gives the real one after an import. */
function lineOf(series: Series): string {
  return toCsvLine({ ...toSeriesView(series), series_title: series.needsTitle ? null : series.seriesTitle });
}
