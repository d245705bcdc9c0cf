import { expect, it } from '@jest/globals';
import { startProcess } from '../support/process.js';
import { startWordPressSite } from '../support/wordpress.js';
import { failCalls, until, world } from '../support/world.js';

it('logs the series, the chapter and the domain as fields, and migrations, holds and changes', async () => {
  const site = await startWordPressSite(world, { theme: 'madara' });
  const { domain } = site;
  const server = await startProcess({ PRIVATE_SOURCE_HOSTS: domain, MAX_TASK_RETRIES: 0 });
  failCalls(({ path }) => path.includes('/chapter-2'), { status: 404 });
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
  const { id, manga_id } = await server.sync({ manga_url: series.url }, 'error');
  await server.update(id, { priority: 3 });
  await server.ok('PUT', `/domains/${domain}`, { notes: 'Slow at night' });
  await server.ok('POST', '/pause');
  await server.stop();

  const lines = server.output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const fields of [
    { migrations: expect.any(Array) },
    { message: 'Published chapter 1 of Crow.', manga_id, chapter: 1, domain },
    { level: 'error', message: expect.stringMatching(/^Gave up/), manga_id, chapter: 2, domain },
    { type: 'series.changed', actor: 'admin', manga_id, domain },
    { type: 'domain.changed', actor: 'admin', domain },
    { hold: 'pause' },
  ]) {
    expect(lines).toContainEqual(expect.objectContaining(fields));
  }
});

it('prints a key that it made in full only at its first start', async () => {
  const server = await startProcess({ ADMIN_API_KEY: '' });
  const printed = () => until('the key', () => /API key +(\S+) +\(kept/.exec(server.output)?.[1]);
  const key = await printed();
  await server.stop();

  await server.start();
  expect(await printed()).toBe(`${key.slice(0, 4)}…`);
  expect((await server.call('GET', '/me', undefined, { 'x-api-key': key })).data.role).toBe('admin');
  await server.stop();
  expect(server.output).not.toContain(key);
});
