import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { PUBLISHING } from './hold.entity.js';
import { Holds } from './holds.js';

/** No chapter is claimed while the switch is being turned. */
const SCOPE = WriteScope.claims('chapters').and(WriteScope.holds);

/** The operator's switch. While it is on, scans go on and nothing is fetched or written. */
@Injectable()
export class Pause implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly history: History,
  ) {}

  async onModuleInit(): Promise<void> {
    if (this.settings.startPaused) await this.pause();
  }

  async isPaused(): Promise<boolean> {
    return (await this.holds.find(this.database.read, PUBLISHING)) !== null;
  }

  async pause(author = THE_SERVICE): Promise<void> {
    await this.database.write(async (tx) => {
      if (await this.holds.find(tx, PUBLISHING)) return;
      await this.holds.place(tx, PUBLISHING, { kind: 'pause', reason: 'Publishing is paused by the operator.' });
      await this.history.record(tx, author, { type: 'publishing.paused', message: 'Paused publishing.' });
    }, SCOPE);
    this.signals.emit('paused', PUBLISHING.key);
  }

  resume(author = THE_SERVICE): Promise<void> {
    return this.database.write(async (tx) => {
      if (!(await this.holds.find(tx, PUBLISHING))) return;
      await this.holds.lift(tx, PUBLISHING);
      await this.history.record(tx, author, { type: 'publishing.resumed', message: 'Resumed publishing.' });
    }, SCOPE);
  }
}
