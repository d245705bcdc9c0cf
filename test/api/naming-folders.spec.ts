import { expect, it } from '@jest/globals';
import { startApp } from '../support/app.js';

const dormant = (slug, rest = {}) => ({
  manga_url: `https://comics.example/manga/${slug}/`,
  auto_sync_enabled: false,
  ...rest,
});

it('refuses a folder that a series has named but not yet scanned', async () => {
  const app = await startApp();
  const owner = await app.ok('POST', '/manga', dormant('ash', { folder: 'Shelf' }));
  const other = await app.ok('POST', '/manga', dormant('birch'));
  const refusal = { status: 409, text: expect.stringContaining(owner.manga_id) };
  expect(await app.call('POST', '/manga', dormant('cedar', { folder: 'shelf' }))).toMatchObject(refusal);
  expect(await app.call('PUT', `/manga/${other.id}`, { folder: 'SHELF' })).toMatchObject(refusal);
  expect(await app.ok('PUT', `/manga/${owner.id}`, { folder: 'SHELF' })).toMatchObject({ folder: 'SHELF' });
});

it('says how to write a URL that ends in a space and brackets', async () => {
  const app = await startApp();
  const register = (name) => app.call('POST', '/manga', dormant('', { manga_url: `https://comics.example/${name}` }));
  expect(await register('Ash (2019)')).toMatchObject({ status: 400, text: expect.stringContaining('%20 for a space') });
  expect((await register('Ash%20(2019)')).status).toBe(201);
});
