// The calls that a chapter needs and nothing else: no database, limits or checks.
// Reads its work from stdin, and prints the milliseconds that it took.
import { json } from 'node:stream/consumers';

const { env, chapters, concurrency } = await json(process.stdin);

async function get(url) {
  return (await fetch(url)).json();
}

async function post(url, key, body) {
  const headers = { 'content-type': 'application/json', 'x-api-key': key };
  return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

async function carry({ url, number, manga_id }) {
  await get(`${env.BACKEND_API_URL}/chapter/${manga_id}/list?search=${number}`);
  const { images } = await get(`${env.SCRAPER_BASE_URL}/manga/chapter/detail?url=${encodeURIComponent(url)}`);
  const zip = await post(`${env.SCRAPER_BASE_URL}/uploads/chapter`, '', {
    imageDataArray: images.map((download_url, index) => ({ index: index + 1, download_url })),
    manga_id,
    chapterNumber: String(number),
    seriesTitle: 'Bare',
    chapterUrl: url,
  });
  const { results } = await post(`${env.UPLOADER_BASE_URL}/v1/upload/single`, env.UPLOADER_API_KEY, {
    zip_url: zip.data.publicUrl,
    manga_id,
    chapter_number: number,
  });
  await post(`${env.BACKEND_API_URL}/admin/chapter/create/${manga_id}`, env.BACKEND_API_KEY, {
    chapters: [{ chapter_id: results.chapter_id, chapter_number: number }],
  });
}

async function carryUntilDone() {
  while (chapters.length > 0) await carry(chapters.pop());
}

const startedAt = performance.now();
await Promise.all(Array.from({ length: concurrency }, carryUntilDone));
console.log(performance.now() - startedAt);
