// A fleet of real processes on one database, each with a data folder of its own.
import { join } from 'node:path';
import { ServerProcess } from '../support/process.js';
import { startUpstream } from '../support/upstream.js';
import { afterTest, API_KEY, baseSettings, tempFolder, until, world } from '../support/world.js';
import { POSTGRES_URL, query } from './databases.js';

export const ONE_SLOT = { MAX_CONCURRENT_SYNCS: 1, DEFAULT_CHAPTERS_PER_MANGA: 1 };
export const FOLDER_LIBRARY = { UPLOADER_BASE_URL: '', BACKEND_API_URL: '' };
/** The sweep is out of the way, so that work which waits for it fails its test. */
const FLEET_SETTINGS = { WORKER_LEASE_MS: 30_000, PENDING_AGE_SECONDS: 3600, RETRY_DELAY_MS: 1000 };

export class Member extends ServerProcess {
  /** Whether a call to the uploader, the backend or the purge is this process's. */
  readonly made = (call) => call.headers['x-api-key'] === this.env.UPLOADER_API_KEY;

  freeze() {
    this['child'].kill('SIGSTOP');
  }

  thaw() {
    this['child'].kill('SIGCONT');
  }
}

export class Fleet {
  readonly members: Member[] = [];

  constructor(
    readonly upstream,
    readonly env,
  ) {}

  /** A member that is yet to be started. */
  create(role, settings = {}) {
    const [folder, key] = [tempFolder(), `member-${this.members.length}`];
    const keys = { UPLOADER_API_KEY: key, BACKEND_API_KEY: key, CACHE_PURGE_API_KEY: key };
    const own = { ROLE: role, DATABASE_PATH: join(folder, 'data', 'scraper.db'), ...keys };
    const member = new Member(folder, { ...this.env, ...own, ...settings });
    this.upstream.keys.uploader.push(key);
    this.upstream.keys.backend.push(key);
    this.members.push(member);
    return member;
  }

  /** The first that is no API takes the lead. */
  add(role, settings = {}) {
    return this.create(role, settings).start();
  }

  addTogether(...roles) {
    return Promise.all(roles.map((role) => this.add(role)));
  }

  query(text, values = []) {
    return query(this.env.DATABASE_URL, text, values);
  }
}

/** A fleet with no members yet. */
export async function createFleet(settings = {}, latency = {}) {
  if (!POSTGRES_URL) throw new Error('These tests need PostgreSQL. Run "npm run test:fleet".');
  const upstream = await startUpstream(world, latency);
  const base = await baseSettings(tempFolder());
  return new Fleet(upstream, { ...base, ...upstream.env, ...FLEET_SETTINGS, ...settings });
}

export const workersOf = async (api) => (await api.ok('GET', '/workers')).workers;

/** The series' detail, once its round has ended well. It rides out an API that has lost its database. */
export function synced(api, id) {
  let reply;
  return until(
    () => `the series to be synced. The API answered ${reply.text}`,
    async () => {
      const { data } = (reply = await api.call('GET', `/manga/${id}`));
      return data?.status === 'idle' && data.last_scanned_at && data.next_scan_at && data;
    },
  );
}

/** A list that grows by each event on the API's stream. */
export async function listenTo(api) {
  const hangUp = new AbortController();
  afterTest(() => hangUp.abort());
  const { body } = await fetch(`${api.url}/events`, { headers: { 'x-api-key': API_KEY }, signal: hangUp.signal });
  const events = [];
  const read = async () => {
    let rest = '';
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split('\n');
      rest = lines.pop();
      events.push(...lines.filter((line) => line.startsWith('data: ')).map((line) => JSON.parse(line.slice(6))));
    }
  };
  read().catch(() => undefined);
  return events;
}

export const publishedIn = (events) =>
  events.filter(({ type }) => type === 'chapter.published').map(({ data }) => data.chapter_number);
