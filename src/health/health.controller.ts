import {
  type ArgumentsHost,
  Catch,
  Controller,
  type ExceptionFilter,
  Get,
  Logger,
  ServiceUnavailableException,
  UseFilters,
} from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { HealthCheck, type HealthCheckResult, HealthCheckService, type HealthIndicatorResult } from '@nestjs/terminus';
import type { FastifyReply } from 'fastify';
import { Open } from '../api/api-key.guard.js';
import { messageOf } from '../common/text/text.js';
import { Database } from '../database/database.js';
import { DATABASE, DatabaseWatch } from '../limits/database-watch.js';
import { UnstoredOutages } from '../limits/unstored-outages.js';
import { BackgroundWork } from '../runtime/background-work.js';
import { TimerLog } from '../runtime/timer-log.js';
import { QueueCounts } from './queue-counts.js';
import { ServiceStates } from './service-states.js';

/** Lets Terminus's own body through, in place of the failure envelope. */
@Catch(ServiceUnavailableException)
class UnhealthyFilter implements ExceptionFilter {
  catch(error: ServiceUnavailableException, host: ArgumentsHost): void {
    void host.switchToHttp().getResponse<FastifyReply>().status(503).send(error.getResponse());
  }
}

/** These routes are open, so they show no URL, domain, title or key. */
@ApiTags('Operations')
@Controller('health')
@UseFilters(UnhealthyFilter)
export class HealthController {
  constructor(
    private readonly health: HealthCheckService,
    private readonly database: Database,
    private readonly timers: TimerLog,
    private readonly counts: QueueCounts,
    private readonly states: ServiceStates,
    private readonly background: BackgroundWork,
    private readonly databaseWatch: DatabaseWatch,
    private readonly unstored: UnstoredOutages,
  ) {}

  @Get()
  @Open()
  @HealthCheck()
  @ApiOperation({ summary: 'Database, timers, queue and services; an outside service that is down still gives 200' })
  all(): Promise<HealthCheckResult> {
    // Reading the queue may be what finds the database damaged.
    const queue = indicator('queue', () => this.counts.get());
    return this.health.check([
      (): Promise<HealthIndicatorResult> => queue.then(() => this.databaseHealth()),
      () => indicator('workers', () => Promise.resolve(this.lastRuns())),
      () => queue,
      () => indicator('services', () => this.services()),
    ]);
  }

  @Get('live')
  @Open()
  @HealthCheck()
  @ApiOperation({ summary: 'The process answers' })
  live(): Promise<HealthCheckResult> {
    return this.health.check([]);
  }

  @Get('ready')
  @Open()
  @HealthCheck()
  @ApiOperation({ summary: 'The database answers, and shutdown has not begun' })
  ready(): Promise<HealthCheckResult> {
    const status = this.background.isStopping ? 'down' : 'up';
    return this.health.check([() => this.databaseHealth(), () => ({ server: { status } })]);
  }

  private async databaseHealth(): Promise<HealthIndicatorResult> {
    const pinged = await indicator('database', () => this.database.ping().then(() => ({})));
    this.databaseWatch.checkFile();
    const outage = this.databaseWatch.isLost && this.unstored.of(DATABASE);
    return outage ? { database: { status: 'down', message: `${outage.reason} ${outage.detail}` } } : pinged;
  }

  private lastRuns(): object {
    return Object.fromEntries(this.timers.list().map(([timer, lastRunAt]) => [timer, { last_run_at: lastRunAt }]));
  }

  private async services(): Promise<object> {
    const { services, domains } = await this.states.list();
    const shown = services.map(
      ({ key, state, reason, since, keys, hosts }) => [key, { state, reason, since, keys, hosts }] as const,
    );
    const count = (state: string): number => domains.filter((domain) => domain.state === state).length;
    return {
      ...Object.fromEntries(shown),
      domains: { down: count('down'), throttled: count('throttled'), paused: count('paused') },
    };
  }
}

async function indicator(name: string, read: () => Promise<object>): Promise<HealthIndicatorResult> {
  try {
    return { [name]: { ...(await read()), status: 'up' } };
  } catch (error) {
    new Logger('Health').error(`The ${name} check failed. ${messageOf(error)}`);
    return { [name]: { status: 'down', message: 'The database cannot be used. The log has the details.' } };
  }
}
