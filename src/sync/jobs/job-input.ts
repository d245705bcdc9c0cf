import { ConflictException, Injectable } from '@nestjs/common';
import { Field, priority, seriesUrl, textUpTo, uuid } from '../../api/fields.js';
import { sameUrlKey, titleFromUrl } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { SeriesIdentity } from '../series/series-identity.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';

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
  constructor(
    private readonly identity: SeriesIdentity,
    private readonly database: Database,
  ) {}

  /**
   * Runs `work` in a transaction that has the scope of the job's series.
   * @throws HttpException if the series cannot have a job.
   */
  withSeries<Result>(input: JobInput, work: (tx: Transaction, series: JobSeries) => Promise<Result>): Promise<Result> {
    // Blocking takes the registry's scope too, so the series stays as it was resolved.
    return this.database.write(async (tx) => {
      const series = await this.resolve(tx, input);
      await tx.lock(WriteScope.series(series.mangaId));
      return work(tx, series);
    }, WriteScope.registry);
  }

  /** @throws HttpException if the series cannot have a job. */
  async resolve(reader: Reader, input: JobInput): Promise<JobSeries> {
    this.identity.assertSound(input);
    const known = await this.identity.findKnown(reader, input);
    if (known) await this.assertIsOwnUrl(reader, known, input.manga_url);
    const mangaId = known?.mangaId ?? (await this.identity.mangaIdFor(reader, input));
    await this.assertNotBlocked(reader, mangaId);
    const title = input.series_title ?? (known?.needsTitle ? undefined : known?.seriesTitle);
    const seriesTitle = title ?? titleFromUrl(input.manga_url);
    return { mangaId, mangaUrl: input.manga_url, seriesTitle, needsTitle: !title, priority: input.priority ?? 0 };
  }

  private async assertIsOwnUrl(reader: Reader, series: Series, url: string): Promise<void> {
    if ([series.mangaUrl, ...series.fallbackUrls].some((own) => sameUrlKey(own) === sameUrlKey(url))) return;
    const owners = await this.identity.atUrl(reader, url);
    const [other] = owners.some(({ id }) => id === series.id) ? [] : owners;
    if (other) {
      throw new ConflictException(
        `manga_url is that of "${other.seriesTitle}", but manga_id is that of "${series.seriesTitle}".`,
      );
    }
  }

  async assertNotBlocked(reader: Reader, mangaId: string): Promise<void> {
    if ((await seriesRepository.find(reader, mangaId))?.blocked) {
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
