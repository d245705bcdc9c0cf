// Runs commands as a person at a shell would, with standard output and standard error kept apart.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterTest, asEnvironment, tempFolder } from '../support/world.js';

const ENTRY = resolve(process.env.PRODUCT_ENTRY || fileURLToPath(new URL('../../dist/src/main.js', import.meta.url)));
const NO_WAITS = { DEFAULT_DOMAIN_DELAY_MS: 0, RETRY_DELAY_MS: 20, SOURCE_REQUESTS_PER_SECOND: 1000 };

export class Shell {
  readonly temporaryFolder = tempFolder();

  constructor(
    readonly env = {},
    readonly folder = tempFolder(),
  ) {}

  path(...parts) {
    return join(this.folder, ...parts);
  }

  makeFolder(name) {
    mkdirSync(this.path(name), { recursive: true });
  }

  /** `stdout` and `stderr` grow while it runs, and `ended` gives them with the exit code. */
  start(args, { nodeOptions = [], input = '' } = {}) {
    const env = asEnvironment({ PATH: process.env.PATH, TMPDIR: this.temporaryFolder, ...NO_WAITS, ...this.env });
    const child = spawn(process.execPath, [...nodeOptions, ENTRY, ...args], { cwd: this.folder, env });
    const ended = once(child, 'close').then(([code]) => ({ code, stdout: running.stdout, stderr: running.stderr }));
    const stop = (signal) => {
      child.kill(signal);
      return ended;
    };
    const running = { stdout: '', stderr: '', ended, stop };
    child.stdout.setEncoding('utf8').on('data', (text) => (running.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (running.stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    afterTest(() => stop('SIGKILL'));
    return running;
  }

  run(...args) {
    return this.start(args).ended;
  }

  async json(...args) {
    const { code, stdout } = await this.run(...args, '--json');
    return { code, ...JSON.parse(stdout) };
  }
}

/** Node options that run a script before the program. */
export const preloading = (script) => ['--import', `data:text/javascript,${encodeURIComponent(script)}`];

const REFUSE_NEST = `export function resolve(name, context, next) {
  if (/^(@nestjs|typeorm)/.test(name)) throw new Error('It loaded ' + name);
  return next(name, context);
}`;

/** Node options under which loading Nest or TypeORM is an error. */
export const WITHOUT_NEST = preloading(
  `import { register } from 'node:module';
  register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(REFUSE_NEST)}`)});`,
);
