// An RSS feed that pages and answers conditional requests as WordPress does, simulated on loopback.
import { createHash } from 'node:crypto';
import { serve } from './http.js';

const PAGE_SIZE = 10;

/** Gives 304 if the caller has this very body. */
export function withEtag({ headers }, body) {
  const etag = `"${createHash('sha256').update(body).digest('hex').slice(0, 16)}"`;
  return headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body };
}

export async function startFeed(world, { isPaged = true } = {}) {
  const links = ['https://comics.example/news/'];
  const origin = await serve(
    world,
    'feed',
    (call) => {
      const page = isPaged ? Number(call.query.get('paged') ?? 1) : 1;
      const items = links
        .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
        .map((link) => `<item><link>${link}</link></item>`);
      if (call.path !== '/feed/' || items.length === 0) return undefined;
      return withEtag(call, `<rss version="2.0"><channel><title>Posts</title>${items.join('')}</channel></rss>`);
    },
    '127.0.0.2',
  );
  return { origin, url: `${origin}/feed/`, post: (link) => links.unshift(link) };
}
