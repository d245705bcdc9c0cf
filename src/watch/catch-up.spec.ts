import { expect, it } from '@jest/globals';
import { catchUp } from './catch-up.js';

/** Series, of which the last updated stands first, below those that are pinned. */
function site({ size = 40, pinned = [], showsChapters = true, pages = Infinity } = {}) {
  let order = Array.from({ length: size }, (_, index) => ({ url: `s${index}`, chapter: 1 }));
  let cursor = null;
  const toUpdate = ({ url, chapter }) => ({ url, mark: showsChapters ? `${chapter}` : null });
  return {
    update(...urls) {
      for (const url of urls) {
        order = [
          { url, chapter: order.find((one) => one.url === url).chapter + 1 },
          ...order.filter((one) => one.url !== url),
        ];
      }
    },
    async read() {
      let requests = 0;
      const news = await catchUp((page = '1') => {
        requests++;
        const [end, isPinned] = [Number(page) * 10, ({ url }) => pinned.includes(url)];
        const shown = [...order.filter(isPinned), ...order.filter((one) => !isPinned(one)).slice(end - 10, end)];
        return Promise.resolve({
          updates: shown.map(toUpdate),
          next: end < size && Number(page) < pages ? `${Number(page) + 1}` : null,
        });
      }, cursor);
      cursor = news.cursor;
      return { urls: news.updates.map(({ url }) => url), hasGap: news.hasGap, requests };
    },
  };
}

it('takes nothing for news at first, and reads one page while little happens', async () => {
  const list = site();
  expect(await list.read()).toEqual({ urls: [], hasGap: false, requests: 2 });
  expect(await list.read()).toEqual({ urls: [], hasGap: false, requests: 1 });
  for (let times = 0; times < 2; times++) {
    list.update('s30');
    expect(await list.read()).toEqual({ urls: ['s30'], hasGap: false, requests: 1 });
  }
});

it('says so if the list ends before the cursor', async () => {
  const list = site({ pages: 1 });
  await list.read();
  list.update(...Array.from({ length: 11 }, (_, index) => `s${20 + index}`));
  expect((await list.read()).hasGap).toBe(true);
});

it('sees a series rise in a list that shows no chapters', async () => {
  const list = site({ showsChapters: false });
  await list.read();
  list.update('s4', 's15');
  expect((await list.read()).urls).toEqual(['s15', 's4']);
});

it.each([[[]], [['s3', 's35']]])('loses no update without reporting a gap, with %j pinned', async (pinned) => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const list = site({ pinned, size: 120 });
  await list.read();
  let gaps = 0;
  for (let round = 0; round < 300; round++) {
    const updated = Array.from({ length: below(45) }, () => `s${below(120)}`);
    list.update(...updated);
    const { urls, hasGap } = await list.read();
    gaps += Number(hasGap);
    if (!hasGap) expect(urls).toEqual(expect.arrayContaining(updated));
  }
  expect(gaps).toBe(0);
});

it('takes an empty first page for a fault, and an empty window for none', async () => {
  const empty = { updates: [], next: null };
  await expect(catchUp(() => Promise.resolve(empty), null)).rejects.toThrow('no entries');
  const cursor = { seen: ['a'], state: 1 };
  expect(await catchUp(() => Promise.resolve({ ...empty, isWindow: true, state: 1 }), cursor)).toEqual({
    updates: [],
    hasGap: false,
    cursor,
  });
});
