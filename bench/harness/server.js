import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryFile } from './entry.js';
import { freePort } from './ports.js';
import { until } from './waiting.js';

const API_KEY = 'harness-admin-key-0123456789abcdef';
const START_PATIENCE_MS = 120_000;
const CALL_PATIENCE_MS = 300_000;

/** The built program as a process of its own. It keeps its port and its folder from one start to the next. */
export class Server {
  #child;
  #exited;
  #isRetired = false;

  /** The servers of one world share a library folder, and nothing else unless `settings` says so. */
  static async create(world, settings = {}, name = 'server') {
    const server = new Server(world, name, await freePort(), settings);
    world.closers.push(() => server.#retire());
    return server;
  }

  static async start(world, settings, name) {
    const server = await Server.create(world, settings, name);
    await server.start();
    return server;
  }

  constructor(world, name, port, settings) {
    this.name = name;
    this.url = `http://127.0.0.1:${port}`;
    this.folder = join(world.folder, name);
    this.dataFolder = join(this.folder, 'data');
    this.logFile = join(world.folder, `${name}.log`);
    this.env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      NODE_ENV: 'production',
      PORT: port,
      API_URL: this.url,
      ADMIN_API_KEY: API_KEY,
      DATABASE_PATH: join(this.dataFolder, 'scraper.db'),
      LIBRARY_PATH: join(world.folder, 'library'),
      MIDNIGHT_SYNC_CRON: 'off',
      ...settings,
    };
    mkdirSync(this.folder);
  }

  get pid() {
    return this.#child.pid;
  }

  get isRunning() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Does not wait for the program to be ready. */
  spawn() {
    if (this.#isRetired) throw new Error(`The run is over, so ${this.name} is not started again.`);
    const log = openSync(this.logFile, 'a');
    const options = { cwd: this.folder, env: this.env, stdio: ['ignore', log, log] };
    this.#child = spawn(process.execPath, [entryFile()], options);
    this.#exited = once(this.#child, 'exit');
    closeSync(log);
  }

  async start() {
    this.spawn();
    await until(`${this.name} to start`, START_PATIENCE_MS, async () => {
      this.assertRunning();
      const reply = await this.call('GET', '/health/ready').catch(() => undefined);
      return reply?.status === 200;
    });
  }

  assertRunning() {
    if (this.isRunning) return;
    throw new Error(`${this.name} exited by itself. Its log ends:\n${readFileSync(this.logFile, 'utf8').slice(-2000)}`);
  }

  async kill() {
    this.#child?.kill('SIGKILL');
    await this.#exited;
  }

  #retire() {
    this.#isRetired = true;
    return this.kill();
  }

  /** A text is sent as CSV, any other body as JSON. */
  async call(method, path, body) {
    const isCsv = typeof body === 'string';
    const headers = { 'x-api-key': API_KEY };
    if (body !== undefined) headers['content-type'] = isCsv ? 'text/csv' : 'application/json';
    const response = await fetch(this.url + path, {
      method,
      headers,
      body: isCsv ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(CALL_PATIENCE_MS),
    });
    const text = await response.text();
    return {
      status: response.status,
      text,
      json: response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined,
    };
  }

  /** The reply's `data`. Throws unless the call succeeded. */
  async ok(method, path, body) {
    const { status, json } = await this.call(method, path, body);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${JSON.stringify(json)}`);
    return json.data;
  }
}
