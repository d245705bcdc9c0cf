import { expect, it } from '@jest/globals';
import { until } from '../support/world.js';
import { createFleet } from './fleet.js';

it("ends a revoked key's event stream on another API process, and no other stream", async () => {
  const fleet = await createFleet();
  const [one, other] = await fleet.addTogether('api', 'api');
  const { id, key } = await one.ok('POST', '/keys', { name: 'wall display', role: 'viewer' });
  const kept = await one.ok('POST', '/keys', { name: 'night desk', role: 'viewer' });
  const open = (offered) => fetch(`${other.url}/events`, { headers: { 'x-api-key': offered } });
  const [stream, keptStream] = [await open(key), await open(kept.key)];
  expect([stream.status, keptStream.status]).toEqual([200, 200]);
  const ended = new Set();
  void stream.text().then(() => ended.add(id));
  void keptStream
    .text()
    .catch(() => undefined)
    .finally(() => ended.add(kept.id));

  await one.ok('DELETE', `/keys/${id}`);
  expect((await other.call('GET', '/me', undefined, { 'x-api-key': key })).status).toBe(401);
  await until('the stream to end', () => ended.has(id));
  expect((await other.call('GET', '/me', undefined, { 'x-api-key': kept.key })).status).toBe(200);
  expect([...ended]).toEqual([id]);
});
