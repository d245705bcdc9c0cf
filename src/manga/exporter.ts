import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { Series } from '../sync/series/series.entity.js';
import { CSV_HEADER, toCsvLine } from './csv/write-series-file.js';
import { toSeriesView } from './dto/series-views.js';

const SERIES_PER_STEP = 500;

/** Writes the registry as CSV, in steps that hold up nothing else. */
@Injectable()
export class Exporter {
  constructor(private readonly database: Database) {}

  async *csv(): AsyncIterable<string> {
    yield CSV_HEADER;
    let after = sql`TRUE`;
    for (;;) {
      await setImmediate();
      const nextStep = sql`${after} ORDER BY created_at, id LIMIT ${SERIES_PER_STEP}`;
      const step = await this.database.read.find(Series, nextStep);
      const last = step.at(-1);
      if (!last) return;
      yield step.map(lineOf).join('');
      after = sql`(created_at, id) > (${last.createdAt}, ${last.id})`;
    }
  }
}

/** A stand-in title is left out, so that the source still gives the real one after an import. */
function lineOf(series: Series): string {
  return toCsvLine({ ...toSeriesView(series), series_title: series.needsTitle ? null : series.seriesTitle });
}
