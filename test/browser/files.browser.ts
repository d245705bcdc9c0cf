import { expect, it } from '@jest/globals';
import { isPage, startShelf } from '../support/shelf.js';
import { callsTo, world } from '../support/world.js';
import { fill, openDashboard, press, see } from './browser.js';

it("offers to move a series' files where its folder is changed, and shows its tags and size", async () => {
  const { app, sync, place, archives } = await startShelf([1]);
  const { id } = await sync();
  place('Full/Chapter 9.cbz');
  world.calls.length = 0;
  const page = await openDashboard(app, `series/${id}?tab=settings`);
  await see(page, /^\d+ kB$/);
  await fill(page, 'Tags', 'finished\n<b>mine</b>');
  await fill(page, 'Folder', 'Full');
  expect(await page.getByLabel('Move its files there').isChecked()).toBe(true);
  await press(page, 'Save');
  await see(page, 'Something is there already');

  await fill(page, 'Folder', 'Done/Crow');
  await press(page, 'Save');
  await see(page, 'The files are moved');
  await see(page.getByRole('group', { name: 'Tags' }), '<b>mine</b>');
  expect([archives(), callsTo(isPage)]).toEqual([['Done/Crow/Crow Ch. 0001.cbz', 'Full/Chapter 9.cbz'], []]);
  expect(await app.detail(id)).toMatchObject({ folder: 'Done/Crow', tags: ['finished', '<b>mine</b>'] });
});

it("shows the disk's free space, and the new names before it renames", async () => {
  const { app, sync, archives } = await startShelf([1, 2]);
  await sync();
  await app.restart({ FILE_NAME_TEMPLATE: '{series} c{number:000}' });
  const page = await openDashboard(app);
  await see(page.getByRole('region', { name: 'Storage' }), /[\d.]+ [kMGT]B free of/);
  await press(page, 'Rename files');
  await press(page, 'Show the new names');
  await see(page.getByRole('dialog'), 'Crow c002.cbz');
  expect(archives()).toEqual(['Crow/Crow Ch. 0001.cbz', 'Crow/Crow Ch. 0002.cbz']);
  await press(page, 'Rename 2 files');
  await see(page, 'Renamed 2 files.');
  expect(archives()).toEqual(['Crow/Crow c001.cbz', 'Crow/Crow c002.cbz']);
});
