import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { startApp } from '../support/app.js';
import { tempFolder } from '../support/world.js';
import { fill, openDashboard, press, rowOf, see } from './browser.js';

const CROW = 'https://comics.example/manga/crow/';
const NEW_SERIES = `url,auto sync\n${CROW},no`;

const choose = (page, file) => page.getByLabel('File', { exact: true }).setInputFiles(file);

it('says that edits will not be applied, and shows and applies them when asked to', async () => {
  const app = await startApp();
  const id = await app.register({ manga_url: CROW, series_title: 'Crow', auto_sync_enabled: false });
  const page = await openDashboard(app, 'transfer');
  await fill(page, 'Or paste URLs', (await app.call('GET', '/manga/export')).text.replace(',360,', ',720,'));
  await press(page, 'Dry run');
  await see(page, 'The edits in 1 row will not be applied');

  await page.getByLabel('Apply edits').check();
  await press(page, 'Dry run');
  await see(page, '1 edited');
  await see(rowOf(page, 'Crow'), 'Interval in minutes: 360 → 720');
  expect((await app.detail(id)).check_interval_minutes).toBe(360);
  await press(page, 'Import 1 series');
  await see(page, 'Imported 1 series.');
  expect((await app.detail(id)).check_interval_minutes).toBe(720);
});

it('does not say that nothing has changed when an import is cut off', async () => {
  const app = await startApp();
  const page = await openDashboard(app, 'transfer');
  await fill(page, 'Or paste URLs', NEW_SERIES);
  await press(page, 'Dry run');
  await see(page, 'nothing has changed yet');
  await page.route(/manga\/import/, async (route) => {
    await route.fetch();
    await route.abort();
  });
  await press(page, 'Import 1 series');
  await see(page, 'The import was cut off.');
  expect([await page.getByText('nothing has changed').count(), (await app.ok('GET', '/manga')).total]).toEqual([0, 1]);
});

it.each(['Dry run', 'Import 1 series'])('asks again for a file that was corrected before "%s"', async (verb) => {
  const app = await startApp();
  const page = await openDashboard(app, 'transfer');
  const path = join(tempFolder(), 'series.csv');
  writeFileSync(path, `${NEW_SERIES}\n${CROW}2,nah`);
  utimesSync(path, 1e9, 1e9);
  await choose(page, path);
  await press(page, 'Dry run');
  await see(rowOf(page, 'Invalid'), '"nah"');

  writeFileSync(path, `${NEW_SERIES}\n${CROW}2,no`);
  await press(page, verb);
  await see(page, 'Choose it again.');
  await choose(page, path);
  await press(page, 'Dry run');
  await see(page, '2 new');
});

it('takes neither of a file and pasted text until one is removed', async () => {
  const page = await openDashboard(await startApp(), 'transfer');
  await fill(page, 'Or paste URLs', `${CROW}1\n${CROW}2`);
  await choose(page, { name: 'series.csv', mimeType: 'text/csv', buffer: Buffer.from(NEW_SERIES) });
  await press(page, 'Dry run');
  await see(page, 'both a file and pasted text');
  await press(page, 'Remove the file');
  await press(page, 'Dry run');
  await see(page, '2 new');
});
