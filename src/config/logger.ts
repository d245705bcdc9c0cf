import { ConsoleLogger, type LogLevel } from '@nestjs/common';
import { PRODUCT_NAME } from '../common/product.js';
import { StartupError } from '../common/startup-error.js';
import { LOG_LEVELS, type Settings } from './settings.js';

/** Nest's names for `LOG_LEVELS`, in the same order. */
const NEST_LEVELS: LogLevel[] = ['verbose', 'debug', 'log', 'warn', 'error', 'fatal'];
const NEST_CHATTER = ['InstanceLoader', 'NestApplication', 'NestFactory', 'RouterExplorer', 'RoutesResolver'];

/** JSON lines, or readable ones on a terminal. Nest's list of modules and routes shows at `debug` only. */
export class ProductLogger extends ConsoleLogger {
  constructor({ logLevel }: Pick<Settings, 'logLevel'>) {
    const logLevels = NEST_LEVELS.slice(LOG_LEVELS.indexOf(logLevel));
    super({ json: !process.stdout.isTTY, flattenParams: true, prefix: PRODUCT_NAME, logLevels });
  }

  /** Nest would log a reason not to start with its stack, before the caller can print it plainly. */
  override error(message: unknown, ...rest: unknown[]): void {
    const isOfStart = message instanceof StartupError || rest.at(-1) === 'NestApplication';
    if (!isOfStart) super.error(message instanceof Error ? (message.stack ?? message.message) : message, ...rest);
  }

  override log(message: unknown, ...rest: unknown[]): void {
    if (NEST_CHATTER.includes(rest.at(-1) as string)) this.debug(message, ...rest);
    else super.log(message, ...rest);
  }
}
