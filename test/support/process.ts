// Starts the built program as a process of its own, for what only a process can show: signals, exit codes, output.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from './client.js';
import { afterTest, asEnvironment, baseSettings, tempFolder, until } from './world.js';

function entryFile(own?) {
  const entry = resolve(
    own || process.env.PRODUCT_ENTRY || fileURLToPath(new URL('../../dist/src/main.js', import.meta.url)),
  );
  if (!existsSync(entry)) throw new Error(`${entry} is missing. Run "npm run build", or set PRODUCT_ENTRY.`);
  return entry;
}

export class ServerProcess extends Client {
  /** All that the latest start has printed. */
  output = '';
  private child;
  private closed;

  constructor(
    readonly folder,
    env,
    private readonly entry?,
  ) {
    super();
    this.env = env;
    afterTest(() => this.stop('SIGKILL'));
  }

  /** `changes` to the settings last for later starts too. */
  async start(changes = {}) {
    Object.assign(this.env, changes);
    this.spawn([]);
    this.url = await until(
      () => `the server to listen. It printed: ${this.output}`,
      () => {
        if (this.child.exitCode !== null) throw new Error(`The server exited at its start: ${this.output}`);
        return /listens at (http:\S+:\d+)/.exec(this.output)?.[1];
      },
    );
    return this;
  }

  /** Runs the program until it exits by itself. */
  async run(args = []) {
    this.spawn(args);
    await this.closed;
    return { code: this.child.exitCode, output: this.output };
  }

  /** Gives the exit code, which is null if the signal killed it. */
  async stop(signal = 'SIGTERM') {
    this.child?.kill(signal);
    await this.closed;
    return this.child?.exitCode;
  }

  private spawn(args) {
    const env = asEnvironment({ PATH: process.env.PATH, HOME: this.folder, ...this.env });
    this.output = '';
    this.child = spawn(process.execPath, [entryFile(this.entry), ...args], { cwd: this.folder, env });
    this.closed = once(this.child, 'close');
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on('data', (chunk) => (this.output += chunk));
  }
}

/** A server that is yet to be started, in a working folder of its own. */
export async function createProcess(settings = {}, entry?) {
  const folder = tempFolder();
  return new ServerProcess(folder, { ...(await baseSettings(folder)), ...settings }, entry);
}

export async function startProcess(settings = {}) {
  return (await createProcess(settings)).start();
}
