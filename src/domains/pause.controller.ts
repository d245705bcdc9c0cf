import { Controller, Post } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { TakesNoBody } from '../api/validation.js';
import { Pause } from '../limits/pause.js';

export class PauseState {
  @ApiProperty() paused!: boolean;
}

@ApiTags('Operations')
@Controller()
export class PauseController {
  constructor(private readonly publishing: Pause) {}

  @Post('pause')
  @TakesNoBody()
  @Answers(200, PauseState, 'Pause publishing, across restarts; scans go on')
  async pause(): Promise<Success<PauseState>> {
    await this.publishing.pause();
    return ok({ paused: true });
  }

  @Post('resume')
  @TakesNoBody()
  @Answers(200, PauseState, 'Resume publishing')
  async resume(): Promise<Success<PauseState>> {
    await this.publishing.resume();
    return ok({ paused: false });
  }
}
