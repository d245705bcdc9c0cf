import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const inProject = (...parts) => join(ROOT, ...parts);

/** An installed package holds the build, but nothing to build it from. */
export const isCheckout = () => existsSync(inProject('tsconfig.json'));

/** Runs a Node program, and exits if it fails. It prints to stderr, because callers of `npm pack` parse stdout. */
export function runNode(args) {
  const { status, error } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    stdio: ['ignore', process.stderr, 'inherit'],
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
