import { Readable } from 'node:stream';
import { expect, it } from '@jest/globals';
import { Spool } from '../../src/sources/spool.js';
import { createApp } from '../support/app.js';
import { png } from '../support/files.js';
import { startUpstream } from '../support/upstream.js';
import { world } from '../support/world.js';

it.each([
  { library: 'folder', isHeld: true },
  { library: 'site', isHeld: false },
])('holds pages in memory for the $library library: $isHeld', async ({ library, isHeld }) => {
  const app = await createApp(library === 'site' ? (await startUpstream(world)).env : {});
  const spool = (await app.start()).get(Spool);
  const { token } = await spool.collect(1, async (pages) => void (await pages.add(0, Readable.from([png('page')]))));
  expect(await spool.withContents(token, ([page]) => Promise.resolve('bytes' in page))).toBe(isHeld);
});
