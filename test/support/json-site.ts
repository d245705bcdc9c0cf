import { png } from './files.js';
import { serve } from './http.js';
import { world } from './world.js';

/** What the example source reads: `/series` has the chapters 1, 2 and 2.5, of two pages each. */
export async function serveJsonSite() {
  const site = await serve(world, 'json', ({ path }) => {
    if (path === '/series') {
      return { json: { chapters: ['1', '2', '2.5'].map((number) => ({ number, url: `${site}/chapter/${number}` })) } };
    }
    if (path.startsWith('/chapter/')) {
      return { json: { pages: ['a', 'b'].map((page) => `${site}/page${path}/${page}`) } };
    }
    return { body: png(path) };
  });
  return site;
}
