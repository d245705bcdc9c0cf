// Under "npm run test:fleet", which sets TEST_POSTGRES_URL, each test gets its database from that server.
import { randomUUID } from 'node:crypto';

export const POSTGRES_URL = process.env.TEST_POSTGRES_URL;

export async function query(url, text, values = []) {
  const { default: pg } = await import('pg');
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase(serverUrl) {
  const name = `scraper_worker_test_${randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `CREATE DATABASE ${name}`);
  return {
    url: Object.assign(new URL(serverUrl), { pathname: name }).href,
    drop: () => query(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}
