// Runs the Prometheus that is on PATH, with the example configuration.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { afterTest, tempFolder, until } from '../support/world.js';

export const hasPrometheus = spawnSync('prometheus', ['--version']).status === 0;

/** Only the target and the pace differ from the example. */
export async function startPrometheus(targetUrl, key) {
  const folder = tempFolder();
  cpSync(new URL('../../deploy/prometheus', import.meta.url), folder, { recursive: true });
  const file = join(folder, 'prometheus.yml');
  const config = parse(readFileSync(file, 'utf8'));
  const [job] = config.scrape_configs;
  job.static_configs = [{ targets: [new URL(targetUrl).host] }];
  config.global = { scrape_interval: '2s', evaluation_interval: '1s' };
  writeFileSync(file, stringify(config));
  writeFileSync(join(folder, job.authorization.credentials_file), `${key}\n`);

  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${file}`, `--storage.tsdb.path=${folder}/data`, `--web.listen-address=${address}`];
  const child = spawn('prometheus', flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const closed = once(child, 'close');
  afterTest(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  await until('Prometheus to be ready', async () => {
    if (child.exitCode !== null) throw new Error(`Prometheus has exited:\n${log}`);
    return (await fetch(`http://${address}/-/ready`).catch(() => undefined))?.ok;
  });

  async function ask(path, parameters = {}) {
    const reply: any = await (
      await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(parameters)}`)
    ).json();
    if (reply.status !== 'success') throw new Error(`${JSON.stringify(parameters)}: ${reply.error}`);
    return reply.data;
  }
  return { ask, query: async (query) => (await ask('query', { query })).result };
}

/** Older versions do not say which port they got for port 0. */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
