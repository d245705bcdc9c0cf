// Each kind of fault, as the answer that it gives to a request. test/support/http.ts says what the answers mean.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { is, png, writeZip } from '../bench/harness/simulators.js';
import { within } from '../bench/harness/waiting.js';
import { PAGES, zipPages } from './catalogue.js';
import { SETTINGS } from './settings.js';

const HTML = '<!DOCTYPE html><html><body><h1>Back soon</h1></body></html>';
/** These are only told things, so any 200 from them rightly counts as a delivery. */
const LISTENERS = ['purge', 'receiver'];

const isImage = (call) => call.path.endsWith('.png');
const isZip = (call) => call.path.startsWith('/zips/');
const cutShort = (page) => page.subarray(0, page.length / 2);

/** Kinds that hold up a slot or a whole service for a second have little `weight`, or a run would mostly wait. */
export const FAULT_KINDS = [
  { name: 'lost reply', weight: 12, answer: () => 'lose-reply' },
  { name: 'reset', weight: 10, answer: () => 'drop' },
  { name: 'no reply', weight: 1, answer: () => 'hang' },
  { name: 'stall', weight: 2, answer: () => 'stall' },
  { name: 'HTTP 429', weight: 1, answer: () => ({ status: 429, headers: { 'retry-after': '1' }, json: {} }) },
  { name: 'HTTP 5xx', weight: 8, answer: (_call, random) => ({ status: random.pick([500, 502, 503, 504]), json: {} }) },
  {
    name: 'HTML',
    weight: 10,
    answer: (call) => ({ status: LISTENERS.includes(call.service) ? 502 : 200, body: HTML }),
  },
  { name: 'damaged page', weight: 12, fits: (call) => isImage(call) || isZip(call) || is.upload(call), answer: damage },
  { name: 'late create', weight: 6, fits: is.create, answer: createLate },
];

function damage(call, random) {
  if (isImage(call)) return { headers: { 'content-type': 'image/png' }, body: cutShort(png(call.path)) };
  return isZip(call) ? damagedZip(call, random) : uploadWithoutLastPage(call);
}

function damagedZip({ path }, random) {
  const [first, second, ...others] = zipPages(path);
  const inPlaceOfSecond = random.pick([[], [cutShort(second)], [Buffer.from(HTML)]]);
  const entries = [first, ...inPlaceOfSecond, ...others].map((page, index) => [`${index + 1}.png`, page]);
  return { headers: { 'content-type': 'application/zip' }, body: writeZip(entries) };
}

/** The uploader leaves out a page that it cannot read, and reports success. */
function uploadWithoutLastPage({ body }) {
  const results = {
    manga_id: body.manga_id,
    chapter_number: String(body.chapter_number),
    chapter_id: randomUUID(),
    data: Array.from({ length: PAGES - 1 }, (_, index) => `${index + 1}.png`),
    path: '/chapter/damaged/',
  };
  return { json: { message: 'ok', results } };
}

/**
 * Takes effect after the caller has given up, so its first look finds nothing.
 * The product waits RETRY_DELAY_MS for that, and promises nothing about a create that lands later still.
 */
async function createLate(call) {
  await within(10 * SETTINGS.FETCH_TIMEOUT_MS, () => call.endedAt);
  await sleep(SETTINGS.RETRY_DELAY_MS / 4);
  const isInTime = performance.now() - call.endedAt < SETTINGS.RETRY_DELAY_MS * 0.75;
  return isInTime ? 'lose-reply' : 'drop';
}
