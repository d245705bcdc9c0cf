// Compiles on every change, and restarts the server after each compilation that has no errors.
// The dashboard is bundled on every change too; reload the page to see it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { BUNDLE_DASHBOARD, COMPILER, SERVER, removeBuild } from './lib/compiler.js';
import { ensureInstalled } from './lib/dependencies.js';
import { ROOT } from './lib/project.js';

const COMPILED_CLEANLY = 'Found 0 errors';

ensureInstalled({ development: true });
removeBuild();

const compiler = spawn(process.execPath, [COMPILER, '--watch', '--preserveWatchOutput'], {
  cwd: ROOT,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const bundler = spawn(process.execPath, [...BUNDLE_DASHBOARD, '--watch'], {
  cwd: ROOT,
  stdio: ['ignore', 'inherit', 'inherit'],
});
let server;

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => compiler.kill());
}

for await (const line of createInterface({ input: compiler.stdout })) {
  console.log(line);
  if (line.includes(COMPILED_CLEANLY)) {
    await stopServer();
    server = spawn(process.execPath, ['--enable-source-maps', SERVER], { cwd: ROOT, stdio: 'inherit' });
  }
}
bundler.kill();
await stopServer();

/** Waits for the exit, because two servers cannot share a port or a database. */
async function stopServer() {
  const isRunning = server?.exitCode === null && server.signalCode === null;
  if (!isRunning) return;
  server.kill();
  await once(server, 'exit');
}
