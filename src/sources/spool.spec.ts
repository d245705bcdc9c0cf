import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, it, jest } from '@jest/globals';
import { listFiles, png } from '../../test/support/files.js';
import { tempFolder } from '../../test/support/world.js';
import { CHAPTER_BYTES } from '../common/size-limits.js';
import { Settings } from '../config/settings.js';
import { Spool } from './spool.js';

const PAGE = png('page');
const spoolIn = (folder) => new Spool(Settings.from({ DATABASE_PATH: join(folder, 'scraper.db') }));
const collect = (spool, count) =>
  spool.collect(count, async (pages) => {
    for (let index = 0; index < count; index++) await pages.add(index, Readable.from([png(`page ${index}`)]));
  });

it('checks the pages that an earlier process left, since a crash may have cut them', async () => {
  const folder = tempFolder();
  const archive = await collect(spoolIn(folder), 2);
  const spool = spoolIn(folder);
  expect(await spool.isWhole(archive)).toBe(true);
  writeFileSync((await spool.pagesOf(archive.token))[1].path, PAGE.subarray(0, 100));
  expect(await spool.isWhole(archive)).toBe(false);
});

it("counts all pages against a chapter's size limit, and keeps none beyond it", async () => {
  const folder = tempFolder();
  expect(CHAPTER_BYTES.max).toBe(2 * 2 ** 30);
  jest.replaceProperty(CHAPTER_BYTES, 'max', 2.5 * PAGE.length);
  await expect(collect(spoolIn(folder), 3)).rejects.toThrow('limit of 2 GB');
  expect(listFiles(folder)).toEqual([]);
});

it('refuses a chapter of no pages, or of over 2,000', async () => {
  const spool = spoolIn(tempFolder());
  await expect(collect(spool, 0)).rejects.toThrow('no pages');
  await expect(collect(spool, 2001)).rejects.toThrow('limit of 2,000 pages');
});

it('takes a page of several megabytes whole, beside those that stay in memory', async () => {
  const spool = spoolIn(tempFolder());
  spool.holdPagesInMemory();
  const contents = [png('small'), png('large', 1600), png('other')];
  const { token } = await spool.collect(3, async (pages) => {
    for (const [index, content] of contents.entries()) await pages.add(index, Readable.from([content]));
  });
  const bytesOf = (page) => page.bytes ?? readFileSync(page.path);
  const isSame = (pages) => pages.map((page, index) => bytesOf(page).equals(contents[index]));
  expect(
    await spool.withContents(token, (pages) => Promise.resolve([pages.map((page) => 'bytes' in page), isSame(pages)])),
  ).toEqual([
    [true, false, true],
    [true, true, true],
  ]);
  expect(isSame(await spool.pagesOf(token))).toEqual([true, true, true]);
});
