// What every test that starts something shares. Importing this makes each test begin afresh and clean up after itself.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, jest } from '@jest/globals';
import { createDatabase, POSTGRES_URL } from '../fleet/databases.js';
import { createWorld, serve } from './http.js';

export const API_KEY = 'test-admin-key-0123456789abcdef';
const PATIENCE_MS = 60_000;

/** The simulated services of the running test: `calls` has every request, and `fault` may answer first. */
export let world;
let cleanups;

beforeEach(() => {
  world = createWorld();
  cleanups = [];
});

afterEach(async () => {
  jest.restoreAllMocks();
  const errors = [];
  for (const cleanup of cleanups.toReversed()) {
    try {
      await cleanup();
    } catch (error) {
      errors.push(error);
    }
  }
  world.close();
  if (errors.length > 0) throw errors[0];
});

/** Cleanups run last in, first out, and before the simulated services close. */
export function afterTest(cleanup) {
  cleanups.push(cleanup);
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'scraper-worker-test-'));
  afterTest(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The one place that chooses the database: the settings for a new, empty one. */
export async function freshDatabase(folder) {
  const file = { DATABASE_PATH: join(folder, 'data', 'scraper.db') };
  if (!POSTGRES_URL) return file;
  const { url, drop } = await createDatabase(POSTGRES_URL);
  afterTest(drop);
  return { ...file, DATABASE_URL: url, WORKER_LEASE_MS: 5000 };
}

/** Settings for a server of its own in `folder`, with no waits that a test has not asked for. */
export async function baseSettings(folder) {
  return {
    PORT: 0,
    ADMIN_API_KEY: API_KEY,
    LIBRARY_PATH: join(folder, 'library'),
    SITE_PROFILES_PATH: join(folder, 'sites'),
    // Every search asks MangaDex, and no test may reach the real one.
    MANGADEX_API_URL: await serve(world, 'no-mangadex', () => ({ status: 404 })),
    DEFAULT_DOMAIN_DELAY_MS: 0,
    RETRY_DELAY_MS: 20,
    SOURCE_REQUESTS_PER_SECOND: 1000,
    SHUTDOWN_TIMEOUT_MS: 0,
    MIDNIGHT_SYNC_CRON: 'off',
    // Out of the way, so that work which waits for a timer fails its test.
    SCANNER_INTERVAL_MS: 3_600_000,
    PROCESSOR_INTERVAL_MS: 3_600_000,
    CACHE_PURGE_INTERVAL_MS: 100,
    ...(await freshDatabase(folder)),
  };
}

export const asEnvironment = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value ?? '')]));

/** Gives the probe's first truthy value. `what` may be a function, which is called only on failure. */
export async function until(what, probe, patienceMs = PATIENCE_MS) {
  const deadline = performance.now() + patienceMs;
  // Ever less often, so that on a busy machine the asking does not slow what it waits for.
  for (let pauseMs = 10; performance.now() < deadline; await sleep(Math.min((pauseMs *= 1.2), 250))) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Waited ${patienceMs / 1000} s for ${typeof what === 'function' ? what() : what}`);
}

/** For a server in another process: time for something that must not happen to show itself. A slow machine can only make such a test pass. */
export const moment = () => sleep(250);

export const callsTo = (matches) => world.calls.filter(matches);

export const untilCalls = (matches, count = 1) =>
  until(`${count} call(s) that match ${matches}`, () => callsTo(matches).length >= count && callsTo(matches));

/** Keeps the matching calls waiting until the function that it gives is called. Other faults stay in force. */
export function holdCalls(matches) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const otherFault = world.fault;
  world.fault = async (call) => {
    if (matches(call)) await released;
    return otherFault?.(call);
  };
  return release;
}

/** Answers the first `times` matching calls with `reply`, in place of any other fault. */
export function failCalls(matches, reply, times = Infinity) {
  world.fault = (call) => (matches(call) && times-- > 0 ? reply : undefined);
}

export function heal() {
  world.fault = undefined;
}
