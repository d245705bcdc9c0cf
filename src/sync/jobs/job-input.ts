import { ConflictException, Injectable } from '@nestjs/common';
import { Field, priority, seriesUrl, textUpTo, uuid } from '../../common/api/fields.js';
import { titleFromUrl } from '../../common/urls.js';
import type { Reader } from '../../database/reader.js';
import { findSeries } from '../series/find-series.js';
import { SeriesIdentity } from '../series/series-identity.js';

/** What both kinds of job are told about their series, which need not be registered. */
export class JobInput {
  @Field(seriesUrl, { required: true })
  manga_url!: string;

  @Field(uuid, { description: "The backend's id. With the folder library it is made if absent." })
  manga_id?: string;

  @Field(textUpTo(500), { description: 'Taken from the registry or the source if absent.' })
  series_title?: string;

  @Field(priority, { description: 'Higher goes first. 0 unless given.' })
  priority?: number;
}

export interface JobSeries {
  mangaId: string;
  mangaUrl: string;
  seriesTitle: string;
  needsTitle: boolean;
  priority: number;
}

@Injectable()
export class JobSubjects {
  constructor(private readonly identity: SeriesIdentity) {}

  /** @throws HttpException if the series cannot have a job. */
  async resolve(reader: Reader, input: JobInput): Promise<JobSeries> {
    this.identity.assertSound(input);
    const known = await this.identity.findKnown(reader, input);
    const mangaId = known?.mangaId ?? (await this.identity.mangaIdFor(reader, input));
    await this.assertNotBlocked(reader, mangaId);
    const title = input.series_title ?? (known?.needsTitle ? undefined : known?.seriesTitle);
    const seriesTitle = title ?? titleFromUrl(input.manga_url);
    return { mangaId, mangaUrl: input.manga_url, seriesTitle, needsTitle: !title, priority: input.priority ?? 0 };
  }

  async assertNotBlocked(reader: Reader, mangaId: string): Promise<void> {
    if ((await findSeries(reader, mangaId))?.blocked) {
      throw new ConflictException('Manga is blocked, so it gets no job.');
    }
  }
}

/** Gives the problem with a range whose two fields are `start_<unit>` and `end_<unit>`. */
export function rangeProblem(unit: string, start?: number | null, end?: number | null): string | undefined {
  return (start ?? 0) > (end ?? Infinity) ? `start_${unit} must not be above end_${unit}.` : undefined;
}

export function isWithin(value: number, start: number | null, end: number | null): boolean {
  return value >= (start ?? -Infinity) && value <= (end ?? Infinity);
}
