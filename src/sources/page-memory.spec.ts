import { expect, it } from '@jest/globals';
import { PageMemory } from './page-memory.js';

it('gives no one else a block whose pages are still being read', async () => {
  const memory = new PageMemory();
  const block = await memory.take();
  const page = block.hold(Buffer.from('ours'));
  await block.whileReading(async () => {
    block.release();
    (await memory.take()).hold(Buffer.from('none'));
  });
  expect([page.toString(), block.hold(page)]).toEqual(['ours', null]);
});

it('has no room past its blocks, or past the end of one', async () => {
  const memory = new PageMemory();
  const blocks = [];
  for (let count = 0; count < 6; count++) blocks.push(await memory.take());
  expect(blocks.map(Boolean)).toEqual([true, true, true, true, true, false]);
  expect(blocks[0].hold(Buffer.alloc(25 * 1024 * 1024))).toBeNull();
  blocks[0].release();
  expect(await memory.take()).not.toBeNull();
});
