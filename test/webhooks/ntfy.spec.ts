// Delivers to ntfy itself. It has no upstream, Firebase or mail server set, so it calls nobody.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, SECOND_MS } from '../../src/common/time/clock.js';
import { startApp } from '../support/app.js';
import { range } from '../support/upstream.js';
import { afterTest, tempFolder, until } from '../support/world.js';
import { announce, subscribeTo, trouble } from './receiver.js';

// Without the NTFY_ variables of whoever runs the tests.
const env = { PATH: process.env.PATH };
// Another program of this name has no server.
const isInstalled = spawnSync('ntfy', ['serve', '--help'], { env }).status === 0;
if (!isInstalled) process.stderr.write('No ntfy server is on PATH, so the deliveries to it are skipped.\n');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function startNtfy(settings = {}) {
  const [config, address] = [join(tempFolder(), 'server.yml'), `127.0.0.1:${await freePort()}`];
  writeFileSync(config, JSON.stringify({ 'listen-http': address, ...settings }));
  const server = spawn('ntfy', ['serve', '--config', config], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'close');
  afterTest(() => (server.kill('SIGKILL'), ended));
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const answers = () =>
    fetch(`http://${address}/v1/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  await until(
    () => `ntfy to listen. ${log}`,
    () => log.includes('Listening') && answers(),
  );

  const messages = async (headers = {}) => {
    const lines = await (await fetch(`http://${address}/manga/json?poll=1`, { headers })).text();
    return lines
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  };
  return { config, address, messages };
}

async function deliver(app, subscription) {
  await app.advance(20 * SECOND_MS);
  const { last_error } = await subscription.waitFor((one) => one.pending === 0 || one.last_error);
  expect(last_error).toBeNull();
}

(isInstalled ? describe : describe.skip)('a real ntfy server', () => {
  it('shows news as plain text, trouble with priority, and the longest digest as a message', async () => {
    const [app, ntfy] = [await startApp(), await startNtfy()];
    const subscription = await subscribeTo(app, { format: 'ntfy', url: `http://${ntfy.address}/manga` });
    await announce(app, ['塩 <b>*Crow*</b> "{{.x}}"'], range(1, 3));
    await deliver(app, subscription);
    await trouble(app);
    await deliver(app, subscription);
    await announce(
      app,
      range(1, 100).map((number) => `${number} ${'塩*"'.repeat(30)}`),
    );
    await deliver(app, subscription);

    const messages = await ntfy.messages();
    expect(messages).toMatchObject([
      { title: 'scraper-worker', message: '塩 <b>*Crow*</b> "{{.x}}": chapters 1–3', priority: 3 },
      { message: 'The uploader is down, and work waits. It is.', priority: 4 },
      { message: expect.stringMatching(/… and \d+ more\.$/) },
    ]);
    expect(messages.flatMap(({ content_type, attachment }) => content_type ?? attachment ?? [])).toEqual([]);
  });

  it('refuses a missing or wrong login, and gets what was owed once the URL has the right one', async () => {
    const app = await startApp({ RETRY_DELAY_MS: HOUR_MS });
    const ntfy = await startNtfy({ 'auth-file': join(tempFolder(), 'users.db'), 'auth-default-access': 'deny-all' });
    const added = spawnSync('ntfy', ['user', '--config', ntfy.config, 'add', '--role=admin', 'worker'], {
      env: { ...env, NTFY_PASSWORD: 'p@ss' },
      encoding: 'utf8',
    });
    expect(added).toMatchObject({ status: 0 });
    const urlWith = (login) => `http://${login}${ntfy.address}/manga`;
    const subscription = await subscribeTo(app, { format: 'ntfy', url: urlWith('') });
    await announce(app);
    await app.advance(20 * SECOND_MS);
    expect((await subscription.waitFor(({ last_error }) => last_error)).last_error).toMatch(/403.*needs a login/);

    await subscription.change({ url: urlWith('worker:wrong@') });
    expect((await subscription.waitFor(({ last_error }) => last_error)).last_error).toMatch(/401.*know the login/);
    await subscription.change({ url: urlWith('worker:p%40ss@') });
    await deliver(app, subscription);
    expect(await ntfy.messages({ authorization: `Basic ${btoa('worker:p@ss')}` })).toMatchObject([
      { message: 'Salt and Crow: chapter 1' },
    ]);
  });

  it('says when its limit is reached', async () => {
    const limit = { 'visitor-request-limit-burst': 1, 'visitor-request-limit-replenish': '1h' };
    const [app, ntfy] = [await startApp(), await startNtfy(limit)];
    const subscription = await subscribeTo(app, { format: 'ntfy', url: `http://${ntfy.address}/manga` });
    expect([await subscription.test(), await subscription.test()]).toMatchObject([
      { succeeded: true },
      { succeeded: false, error: expect.stringMatching(/429.*limit on messages/) },
    ]);
  });
});
