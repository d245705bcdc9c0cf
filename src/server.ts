import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { AppModule } from './app.module.js';
import { configureHttp, createHttpAdapter } from './common/api/http-app.js';
import { StartupError } from './common/startup-error.js';
import { messageOf } from './common/text/text.js';
import { BackgroundWork } from './common/work/background-work.js';
import { ProductLogger } from './config/logger.js';
import type { Settings } from './config/settings.js';

/** Starts the server and its background work. `app.close()` stops both. */
export async function startServer(settings: Settings): Promise<NestFastifyApplication> {
  const options = { logger: new ProductLogger(settings), bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.with(settings), createHttpAdapter(), options);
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
