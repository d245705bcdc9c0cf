// Starts the real application in this process, on a free port and in a temporary folder.
import 'reflect-metadata';
import { Test } from '@nestjs/testing';
import { AppModule } from '../../src/app.module.js';
import { createHttpAdapter } from '../../src/api/http-app.js';
import { PublicAddress } from '../../src/api/public-address.js';
import { Clock } from '../../src/common/time/clock.js';
import { Settings } from '../../src/config/settings.js';
import { launch } from '../../src/server.js';
import { SyncTicks } from '../../src/sync/sync-ticks.js';
import { Client } from './client.js';
import { startUpstream } from './upstream.js';
import { startWordPressSite } from './wordpress.js';
import { afterTest, asEnvironment, baseSettings, tempFolder, world } from './world.js';

/** Runs at the real pace, from wherever it has been moved to. */
export class MovableClock extends Clock {
  private passedMs = 0;
  private jumpedMs = 0;

  override now() {
    return super.now() + this.passedMs + this.jumpedMs;
  }

  override elapsedMs() {
    return super.elapsedMs() + this.passedMs;
  }

  /** Time passes. */
  advance(ms) {
    this.passedMs += ms;
  }

  /** Someone sets the time of day, and no time passes. */
  jump(ms) {
    this.jumpedMs += ms;
  }
}

export class App extends Client {
  readonly clock = new MovableClock();
  /** What was logged, which is not printed. */
  readonly logs = [];
  private nest;

  constructor(
    readonly folder,
    env,
    private readonly modules,
  ) {
    super();
    this.env = env;
    afterTest(() => this.stop());
  }

  /** `changes` to the settings last for later starts too. */
  async start(changes = {}) {
    Object.assign(this.env, changes);
    const settings = Settings.from(asEnvironment(this.env));
    const keep = (message) => void this.logs.push(String(message?.stack ?? message));
    const logger = { log: keep, warn: keep, error: keep, fatal: keep, debug: keep, verbose: keep };
    const module = await Test.createTestingModule({ imports: [AppModule.with(settings), ...this.modules] })
      .overrideProvider(Clock)
      .useValue(this.clock)
      .setLogger(logger)
      .compile();
    this.nest = module.createNestApplication(createHttpAdapter(), { bodyParser: false, logger });
    try {
      await launch(this.nest, settings);
    } catch (error) {
      await this.stop().catch(() => undefined);
      throw error;
    }
    this.url = this.get(PublicAddress).listeningUrl();
    return this;
  }

  async stop() {
    const { nest } = this;
    this.nest = undefined;
    await nest?.close();
  }

  async restart(changes = {}) {
    await this.stop();
    return this.start(changes);
  }

  /** A provider, such as `Database`. */
  get(token) {
    return this.nest.get(token, { strict: false });
  }

  /** Does what the processor's and the scanner's timers do, which never fire by themselves unless a test sets them. */
  async tick() {
    await this.get(SyncTicks).processor();
    await this.get(SyncTicks).scanner();
  }

  /** Lets time pass, and the timers notice. */
  async advance(ms) {
    this.clock.advance(ms);
    await this.tick();
  }
}

/** An app that is yet to be started. With no settings it has the folder library and the built-in sources. */
export async function createApp(settings = {}, { modules = [] } = {}) {
  const folder = tempFolder();
  return new App(folder, { ...(await baseSettings(folder)), ...settings }, modules);
}

export async function startApp(settings = {}, options = {}) {
  return (await createApp(settings, options)).start();
}

/** The app with a simulated scraper, uploader, backend and purge. `settings` may be a function of those. */
export async function startWithUpstream(settings: any = {}, { latency = {}, ...options } = {}) {
  const upstream = await startUpstream(world, latency);
  const extra = typeof settings === 'function' ? await settings(upstream) : settings;
  return { upstream, app: await startApp({ ...upstream.env, ...extra }, options) };
}

/** The app with the folder library, and a simulated WordPress site at 127.0.0.2. A second may use 127.0.0.3. */
export async function startWithSite(settings = {}, { site = {}, ...options } = {}) {
  return {
    site: await startWordPressSite(world, { theme: 'madara', ...site }),
    app: await startApp({ PRIVATE_SOURCE_HOSTS: '127.0.0.2,127.0.0.3', ...settings }, options),
  };
}
