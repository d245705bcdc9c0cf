import { NotFoundException } from '@nestjs/common';
import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import { ScanReport, Series } from './series.entity.js';

export function findSeries(reader: Reader, mangaId: string): Promise<Series | null> {
  return reader.findOne(Series, sql`manga_id = ${mangaId}`);
}

export function findReport(reader: Reader, mangaId: string): Promise<ScanReport | null> {
  return reader.findOne(ScanReport, sql`manga_id = ${mangaId}`);
}

/** By the registry's id or the `manga_id`, as routes take it. */
export async function getSeries(reader: Reader, id: string): Promise<Series> {
  const series = (await reader.findOne(Series, sql`id = ${id}`)) ?? (await findSeries(reader, id.toLowerCase()));
  if (!series) throw new NotFoundException('Manga not found');
  return series;
}
