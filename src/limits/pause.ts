import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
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
  ) {}

  async onModuleInit(): Promise<void> {
    if (this.settings.startPaused) await this.pause();
  }

  async isPaused(): Promise<boolean> {
    return (await this.holds.find(this.database.read, PUBLISHING)) !== null;
  }

  async pause(): Promise<void> {
    const hold = { kind: 'pause', reason: 'Publishing is paused by the operator.' } as const;
    await this.database.write((tx) => this.holds.place(tx, PUBLISHING, hold), SCOPE);
    this.signals.emit('paused', PUBLISHING.key);
  }

  resume(): Promise<void> {
    return this.database.write((tx) => this.holds.lift(tx, PUBLISHING), SCOPE);
  }
}
