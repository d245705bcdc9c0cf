import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '../../common/text/text.js';
import { Clock, sleep } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { DatabaseOutageError } from '../../database/engine.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { Events } from '../../events/events.js';
import { Library } from '../../library/library.js';
import { Pause } from '../../limits/pause.js';
import { PostponedError } from '../../limits/service-watch.js';
import { persistently } from '../../runtime/persistently.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { type Asker, Askers } from '../askers.js';
import { LibraryViews } from '../series/library-views.js';
import type { Scan } from '../store/scan.entity.js';
import { scanRepository } from '../store/scan.repository.js';
import { FileMoves } from './file-moves.js';
import type { ScanSubject } from './scan-subject.js';
import { ScanVisits } from './scan-visits.js';
import { isAskedForSingly, Scans } from './scans.js';
import { Surveyor } from './surveyor.js';

const GATHER_MS = 25;

/** Runs a claimed scan, and hands its outcome to whoever asked for it. */
@Injectable()
export class Scanner {
  private readonly logger = new Logger(Scanner.name);
  private gathering?: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly surveyor: Surveyor,
    private readonly visits: ScanVisits,
    private readonly scans: Scans,
    private readonly askers: Askers,
    private readonly library: Library,
    private readonly views: LibraryViews,
    private readonly pause: Pause,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    private readonly fileMoves: FileMoves,
  ) {}

  async run(scan: Scan, probing: readonly string[], signal: AbortSignal, giveUpSlot?: () => void): Promise<void> {
    try {
      if (!(await scanRepository.stillClaimed(this.database.read, scan))) return;
      const subject = await this.askers.of(scan)?.subjectOf(this.database.read, scan);
      if (subject) await this.scan(scan, subject, probing, signal, giveUpSlot);
      else await this.end(scan);
    } catch (error) {
      const isPostponed = signal.aborted || error instanceof PostponedError || error instanceof DatabaseOutageError;
      const fields = { manga_id: scan.mangaId, domain: scan.domain };
      if (!isPostponed) this.logger.warn(`The scan of ${scan.mangaId} failed. ${messageOf(error)}`, fields);
      const fail = (tx: Transaction, asker: Asker): Promise<void> => asker.scanFailed(tx, scan, messageOf(error));
      await persistently(
        "A scan's outcome",
        () => signal.aborted,
        () => (isPostponed ? this.postpone(scan) : this.end(scan, fail)),
      );
    }
  }

  private async scan(
    scan: Scan,
    subject: ScanSubject,
    probing: readonly string[],
    signal: AbortSignal,
    giveUpSlot?: () => void,
  ): Promise<void> {
    const startedMs = this.clock.elapsedMs();
    const admit = this.visits.of(scan, probing, signal);
    const expectsInLibrary = subject.expectsInLibrary && !scan.isForced;
    const options = { signal, probing, admit };
    const found = await this.surveyor.survey({ ...subject, expectsInLibrary }, options);
    const survey = await this.fileMoves.make(scan, found, options);
    const succeed = async (tx: Transaction, asker: Asker): Promise<void> => {
      // Inside the transaction, so that a chapter that has just been published is not taken for missing.
      const outcome = await this.surveyor.compare(tx, survey, subject.rules);
      await asker.scanSucceeded(tx, scan, outcome);
    };
    const own = WriteScope.series(scan.mangaId);
    if (!isAskedForSingly(scan)) await this.gatherEndings();
    giveUpSlot?.();
    await this.end(scan, succeed, survey.ledTo ? WriteScope.registry.and(own) : own);
    this.events.tell('stage.ended', { stage: 'scan', duration_ms: this.clock.elapsedMs() - startedMs });

    if (await this.pause.isPaused()) return;
    const { mangaId, url: mangaUrl, title: seriesTitle } = survey.series;
    await this.library.describe(await this.views.of({ mangaId, mangaUrl, seriesTitle }), signal);
  }

  /** A commit writes the same dozen pages for one scan as for five, so those that end close together share one. */
  private gatherEndings(): Promise<void> {
    return (this.gathering ??= sleep(GATHER_MS).then(() => (this.gathering = undefined)));
  }

  private end(
    claimed: Scan,
    tell?: (tx: Transaction, asker: Asker) => Promise<void>,
    scope?: WriteScope,
  ): Promise<void> {
    return this.underClaim(
      claimed,
      async (tx, scan) => {
        // The next run is forced only if that was asked for during this one.
        const isForced = scan.isForced && !claimed.isForced;
        if (scan.runsAgain) await this.scans.release(tx, scan, { isForced });
        else await scanRepository.remove(tx, scan);
        const asker = this.askers.of(scan);
        if (asker) await tell?.(tx, asker);
      },
      scope,
    );
  }

  private postpone(claimed: Scan): Promise<void> {
    return this.underClaim(claimed, (tx, scan) => this.scans.release(tx, scan));
  }

  private underClaim(
    claimed: Scan,
    step: (tx: Transaction, scan: Scan) => Promise<void>,
    scope = WriteScope.series(claimed.mangaId),
  ): Promise<void> {
    return this.database.write(async (tx) => {
      const scan = await scanRepository.stillClaimed(tx, claimed);
      if (!scan) return;
      await step(tx, scan);

      tx.afterCommit(() => this.signals.emit('scans'));
    }, scope);
  }
}
