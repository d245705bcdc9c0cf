import { Controller, Get, Query } from '@nestjs/common';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, NumberOrNull, Time } from '../api/properties.js';
import { NeedsRole } from '../api/roles.js';
import { Clock, DAY_MS, HOUR_MS, toIso } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { hasTimeOfDay, type Series, SyncService } from '../sync/index.js';

const DAYS_AHEAD = 7;
/** A release that is only a little late is still expected. */
const LATENESS_MS = 12 * HOUR_MS;

export class ExpectedRelease {
  @ApiProperty() id!: string;
  @ApiProperty() manga_id!: string;
  @ApiProperty() series_title!: string;
  @NumberOrNull('The last one that a source lists.') last_chapter!: number | null;
  @Time() expected_at!: string;
  @ApiProperty({ description: 'False if only the day, in UTC, is known.' }) has_time_of_day!: boolean;
}

export class CalendarPage extends Page {
  @ListOf(ExpectedRelease, 'The soonest first.') releases!: ExpectedRelease[];
}

@ApiTags('Operations')
@Controller('calendar')
export class CalendarController {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly clock: Clock,
  ) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, CalendarPage, 'List the series whose next chapter is expected within a week')
  async list(@Query() query: PageQuery): Promise<Success<CalendarPage>> {
    const now = this.clock.now();
    const span = [toIso(now - LATENESS_MS), toIso(now + DAYS_AHEAD * DAY_MS)] as const;
    const { series, total } = await this.sync.series.expected(this.database.read, ...span, query.slice);
    return ok({ releases: series.map(toExpectedRelease), ...query.describe(total) });
  }
}

function toExpectedRelease({ id, mangaId, seriesTitle, sourceLastChapter, expectedAt }: Series): ExpectedRelease {
  const time = Date.parse(expectedAt ?? '');
  const when = { expected_at: toIso(time), has_time_of_day: hasTimeOfDay({ time }) };
  return { id, manga_id: mangaId, series_title: seriesTitle, last_chapter: sourceLastChapter, ...when };
}
