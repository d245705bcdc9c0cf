import { Controller, Post } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { sleep } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { countFinishing } from '../jobs/finishing.js';
import { Pause } from '../limits/pause.js';
import { SyncService } from '../sync/index.js';

const MAX_WAIT_MS = 2000;
const POLL_MS = 20;

export class PauseState {
  @ApiProperty() paused!: boolean;
  @ApiPropertyOptional({ description: 'Chapters whose present step cannot be stopped. They go no further.' })
  finishing?: number;
}

@ApiTags('Operations')
@Controller()
export class PauseController {
  constructor(
    private readonly publishing: Pause,
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  @Post('pause')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, PauseState, 'Pause publishing, across restarts; scans go on')
  async pause(@SentBy() author: KeyHolder): Promise<Success<PauseState>> {
    await this.publishing.pause(author);
    const { read } = this.database;
    // Waits for the commits under way, so that none is sent after this answer. A slower one has been sent by then.
    for (
      let waitedMs = 0;
      waitedMs < MAX_WAIT_MS && (await this.sync.tasks.isAnyCommitting(read));
      waitedMs += POLL_MS
    ) {
      await sleep(POLL_MS);
    }
    return ok({ paused: true, finishing: (await countFinishing(read, this.sync)) || undefined });
  }

  @Post('resume')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, PauseState, 'Resume publishing')
  async resume(@SentBy() author: KeyHolder): Promise<Success<PauseState>> {
    await this.publishing.resume(author);
    return ok({ paused: false });
  }
}
