import { expect, it } from '@jest/globals';
import { isPage, startShelf, theirs } from '../support/shelf.js';
import { callsTo, until, world } from '../support/world.js';

const FILE_NAME_TEMPLATE = '{series} v{volume:00} c{number:000} - {title} [{group}]';
const CHAPTERS = [
  { number: 1, volume: 1, title: 'Rain' },
  { number: 2.5, group: null },
];
const NAMED = ['Crow/Crow c002.5.cbz', 'Crow/Crow v01 c001 - Rain [Group A].cbz'];

it('names new files by the template, also when they get other numbers', async () => {
  const { app, sync, archives } = await startShelf(CHAPTERS, { FILE_NAME_TEMPLATE });
  const { id } = await sync();
  expect(archives()).toEqual(NAMED);
  await app.update(id, { number_offset: 10 });
  await app.waitForStatus(id);
  expect(archives()).toEqual(['Crow/Crow c012.5.cbz', 'Crow/Crow v01 c011 - Rain [Group A].cbz']);
  expect(await app.ok('POST', `/manga/${id}/rename`)).toMatchObject({ renamed: 0 });
});

it("takes a group's name off a file when another group's translation replaces it", async () => {
  const { app, series, sync, archives } = await startShelf([1], { FILE_NAME_TEMPLATE });
  const { id } = await sync({ preferred_groups: ['Owls'], upgrade: 'preferred' });
  series.release({ number: 1, group: 'Owls' });
  await app.rescan(id);
  await until('the new name', () => archives()[0].includes('Owls'));
  const { size_bytes } = await app.waitForStatus(id);
  expect(archives()).toEqual(['Crow/Crow c001 [Owls].cbz']);
  expect(await app.chapters(id)).toMatchObject([{ library_id: 'Crow c001 [Owls].cbz', size_bytes }]);
});

it("renames its own files and nobody else's, as the dry run said, and fetches nothing", async () => {
  const { app, series, sync, archives, place } = await startShelf([...CHAPTERS, 2]);
  place('Crow/Chapter 2.cbz', theirs(`<Web>https://mangadex.org/chapter/${series.chapters[2].id}</Web>`));
  const { id, size_bytes } = await sync();
  const before = archives();
  await app.restart({ FILE_NAME_TEMPLATE });
  world.calls.length = 0;

  const plan = await app.ok('POST', '/library/rename', { dry_run: true });
  const files = [
    { from: 'Crow/Crow Ch. 0001.cbz', to: NAMED[1] },
    { from: 'Crow/Crow Ch. 0002.5.cbz', to: NAMED[0] },
  ];
  expect([plan, archives()]).toEqual([{ template: FILE_NAME_TEMPLATE, renamed: 2, files, blocked: [] }, before]);
  expect(await app.ok('POST', '/library/rename')).toEqual(plan);
  expect(archives()).toEqual(['Crow/Chapter 2.cbz', ...NAMED]);
  expect((await app.chapters(id))[2]).toMatchObject({ status: 'present', library_id: 'Crow c002.5.cbz' });
  expect(await app.rescan(id)).toMatchObject({ notices: [], size_bytes });
  expect([(await app.ok('POST', '/library/rename')).renamed, callsTo(isPage)]).toEqual([0, []]);
});

it('renames the files of an earlier registration, but none onto another file', async () => {
  const { app, sync, archives, place } = await startShelf(CHAPTERS);
  await app.ok('DELETE', `/manga/${(await sync()).id}`);
  await app.restart({ FILE_NAME_TEMPLATE });
  const { id } = await sync();
  place(NAMED[0]);
  const outcome = await app.ok('POST', `/manga/${id}/rename`);
  expect(outcome).toMatchObject({ renamed: 1, blocked: [{ from: 'Crow/Crow Ch. 0002.5.cbz', to: NAMED[0] }] });
  expect(archives()).toEqual(['Crow/Crow Ch. 0002.5.cbz', ...NAMED]);
  expect(app.books().find(({ path }) => path === NAMED[0]).names).toEqual(['1.png']);
});
