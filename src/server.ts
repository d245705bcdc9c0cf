import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { configureHttp, createHttpAdapter } from './api/http-app.js';
import { AppModule } from './app.module.js';
import { StartupError } from './common/startup-error.js';
import { messageOf } from './common/text/text.js';
import { readEnvironment, type Variables } from './config/environment.js';
import { ProductLogger } from './config/logger.js';
import { Settings } from './config/settings.js';
import type { Additions } from './runtime/additions.js';
import { BackgroundWork } from './runtime/background-work.js';

export interface ServerOptions extends Additions {
  /** The settings, in place of the process's variables and `.env`. */
  variables?: Variables;
}

/** Starts the server and its background work, for tests and embedding. `app.close()` stops both. */
export async function createServer({ variables, ...additions }: ServerOptions = {}): Promise<NestFastifyApplication> {
  return startServer(Settings.from(variables ?? readEnvironment()), additions);
}

export async function startServer(settings: Settings, additions?: Additions): Promise<NestFastifyApplication> {
  const options = { logger: new ProductLogger(settings), bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.with(settings, additions),
    createHttpAdapter(),
    options,
  );
  try {
    await launch(app, settings);
    return app;
  } catch (error) {
    await app.close();
    throw error;
  }
}

export async function launch(app: NestFastifyApplication, settings: Settings): Promise<void> {
  configureHttp(app, settings);
  await app.init();
  await app.listen(settings.port, settings.host).catch((cause: unknown) => {
    throw new StartupError(`HOST, PORT: cannot listen on ${settings.host}:${settings.port}: ${messageOf(cause)}`, {
      cause,
    });
  });
  await app.get(BackgroundWork).start();
}
