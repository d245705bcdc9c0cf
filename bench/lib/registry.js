// Fills the registry with series that no source has. Their auto-sync is off, so none is scanned.
import { randomUUID } from 'node:crypto';
import { range } from '../harness/simulators.js';

const DOMAINS = 200;
const BULK_LIMIT = 1000;

export function dormantSeries(count) {
  return range(1, count).map((number) => {
    const id = randomUUID();
    return {
      manga_url: `https://d${number % DOMAINS}.example/manga/${id.slice(-12)}/`,
      manga_id: id,
      series_title: randomUUID(),
      auto_sync_enabled: false,
    };
  });
}

export async function registerDormant(server, count) {
  for (let left = count; left > 0; left -= BULK_LIMIT) {
    const manga = dormantSeries(Math.min(left, BULK_LIMIT));
    const { created } = await server.ok('POST', '/manga/bulk', { manga });
    if (created !== manga.length) throw new Error(`Only ${created} of ${manga.length} series were created.`);
  }
}
