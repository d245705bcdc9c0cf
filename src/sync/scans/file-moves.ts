import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { ChapterSteps } from '../../history/chapter-steps.js';
import { Library, type Move } from '../../library/library.js';
import { Pause } from '../../limits/pause.js';
import { ServiceWatch } from '../../limits/service-watch.js';
import { PLAIN_RULE } from '../plan/known-entries.js';
import { SERIES_ASKER } from '../series/series-scans.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { Scan } from '../store/scan.entity.js';
import { scanRepository } from '../store/scan.repository.js';
import { type Survey, type SurveyOptions, Surveyor } from './surveyor.js';

/** Has the files that we wrote follow their entries, when the operator has given those other numbers. */
@Injectable()
export class FileMoves {
  constructor(
    private readonly database: Database,
    private readonly surveyor: Surveyor,
    private readonly library: Library,
    private readonly watch: ServiceWatch,
    private readonly pause: Pause,
    private readonly events: Events,
    private readonly steps: ChapterSteps,
  ) {}

  /** Gives the survey with the library as it is afterwards. */
  async make(scan: Scan, found: Survey, options: SurveyOptions): Promise<Survey> {
    if (!this.library.keepsBooks || scan.askerKind !== SERIES_ASKER) return found;
    const survey = await this.finishBegun(found, options);
    const { mangaId, rules } = survey.subject;
    if (!(await this.mayHaveMoves(survey))) return survey;
    const { moves, rebindings } = (await this.surveyor.compare(this.database.read, survey, rules)).plan;
    if (moves.length === 0 || (await this.pause.isPaused())) return survey;

    await this.database.write(async (tx) => {
      if (await scanRepository.stillClaimed(tx, scan)) {
        await chapterRepository.beginMoves(tx, mangaId, moves, rebindings);
      }
    }, WriteScope.series(mangaId));
    return this.finishBegun(survey, options);
  }

  /** Spares a series whose numbers have never been changed a second plan in every scan. */
  private async mayHaveMoves({ subject: { mangaId, rules } }: Survey): Promise<boolean> {
    const isPlain =
      rules.numbering === 'as_listed' && rules.numberOffset === 0 && Object.keys(rules.chapterOverrides).length === 0;
    if (!isPlain) return true;
    const records = await chapterRepository.ofSeries(this.database.read, mangaId);
    return records.some(({ bindings }) => bindings.some(({ rule }) => rule !== PLAIN_RULE));
  }

  private async finishBegun(survey: Survey, options: SurveyOptions): Promise<Survey> {
    const { mangaId } = survey.subject;
    const moves: Move[] = await chapterRepository.begunMoves(this.database.read, mangaId);
    if (moves.length === 0) return survey;
    const caller = { subject: mangaId, probing: options.probing };
    const volumes = new Map(survey.entries.map(({ url, volume }) => [url, volume ?? undefined]));
    const described = moves.map((move) => ({ ...move, volume: volumes.get(move.url) }));
    await this.watch.call(this.library.services.commit, caller, () => this.library.renumber(survey.series, described));
    await this.database.write(async (tx) => {
      if (await chapterRepository.endMoves(tx, mangaId, moves)) await this.steps.renumber(tx, mangaId, moves);
      await this.events.emit(tx, 'series.renumbered', { manga_id: mangaId });
    }, WriteScope.series(mangaId));
    return this.surveyor.relist(survey, options);
  }
}
