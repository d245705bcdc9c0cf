// Runs the module tests and the fleet's own on PostgreSQL: the server at POSTGRES_URL, or else a throwaway one.
// Arguments go to jest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PostgresMissingError, startPostgres } from './lib/postgres.js';
import { ROOT } from './lib/project.js';

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
/** Several fleets run at once, and no test cuts the power. */
const FOR_TESTS = { max_connections: 400, fsync: 'off' };

let server;
try {
  if (!process.env.POSTGRES_URL) server = await startPostgres(FOR_TESTS);
  const jest = spawn(process.execPath, [...JEST, '--config', 'test/fleet/jest.config.js', ...process.argv.slice(2)], {
    cwd: ROOT,
    env: { ...process.env, TEST_POSTGRES_URL: server?.url ?? process.env.POSTGRES_URL },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => jest.kill(signal));
  const [code] = await once(jest, 'exit');
  process.exitCode = code ?? 1;
} catch (error) {
  if (!(error instanceof PostgresMissingError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await server?.stop();
}
