// A throwaway PostgreSQL server on loopback, for tests and benchmarks.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chownSync, existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
const HOW_TO_INSTALL = `No PostgreSQL server was found: initdb is neither on the PATH nor under ${DEBIAN_VERSIONS}.
Install one ("apt-get install postgresql" or "brew install postgresql"),
or set POSTGRES_URL to a server on which databases may be created and dropped.`;

export class PostgresMissingError extends Error {}

/**
 * `settings` go into postgresql.conf, and the rest are PostgreSQL's defaults. `restart(whileDown)` keeps the data and
 * the port. `stop()` removes the data, and so does the end of this process, however it ends.
 * @throws PostgresMissingError with a message that says how to install a server.
 */
export async function startPostgres(settings = {}) {
  const programs = findPrograms();
  const account = unprivilegedAccount();
  const folder = mkdtempSync(join(tmpdir(), 'scraper-worker-postgres-'));
  const [data, log] = [join(folder, 'data'), join(folder, 'log')];
  if (account) chownSync(folder, account.uid, account.gid);

  const options = { ...account, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C', PGDATA: data } };
  const run = (program, ...args) => promisify(execFile)(join(programs, program), args, options);
  const start = () => run('pg_ctl', 'start', '--wait', '--log', log);
  const stop = cleanUpAfterUs(join(programs, 'pg_ctl'), folder, options);
  const port = await freePort();
  try {
    await run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync');
    const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings };
    for (const [name, value] of Object.entries(all)) {
      appendFileSync(join(data, 'postgresql.conf'), `${name} = '${value}'\n`);
    }
    await start();
  } catch (cause) {
    const logged = existsSync(log) ? readFileSync(log, 'utf8') : '';
    await stop();
    throw new Error(`PostgreSQL did not start. ${cause.message}${logged}`, { cause });
  }

  async function restart(whileDown) {
    await run('pg_ctl', 'stop', '--wait', '--mode=fast');
    try {
      await whileDown?.();
    } finally {
      await start();
    }
  }
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, stop, restart };
}

function findPrograms() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
  ];
  const found = folders.find((folder) => ['initdb', 'pg_ctl'].every((program) => existsSync(join(folder, program))));
  if (!found) throw new PostgresMissingError(HOW_TO_INSTALL);
  return found;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag, name) => Number(execFileSync('id', [flag, name], { stdio: 'pipe' }));
  const accountOf = (name) => ({ uid: idOf('-u', name), gid: idOf('-g', name) });
  try {
    return accountOf('postgres');
  } catch {
    return accountOf('nobody');
  }
}

/** A shell waits for its input to close, which happens even if this process is killed. Gives a function that closes it. */
function cleanUpAfterUs(pgCtl, folder, options) {
  const script = 'read -r line; "$1" stop --wait --mode=immediate; rm -rf "$2"';
  const stdio = ['pipe', 'ignore', 'ignore'];
  const shell = spawn('sh', ['-c', script, 'sh', pgCtl, folder], { ...options, stdio, detached: true });
  const ended = once(shell, 'exit');
  shell.unref();
  return async () => {
    shell.ref();
    shell.stdin.destroy();
    await ended;
  };
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
