import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { Controller, Get, Module } from '@nestjs/common';
import { NeedsRole, SentBy } from '../../src/api/roles.js';
import { startApp } from '../support/app.js';
import { API_KEY } from '../support/world.js';

const ROLES = ['metrics', 'viewer', 'editor', 'admin'];
const document = JSON.parse(readFileSync('docs/openapi.json', 'utf8'));
const operations = Object.entries(document.paths).flatMap(([path, methods]: any) =>
  Object.entries(methods).map(([method, operation]: any) => ({ method: method.toUpperCase(), path, ...operation })),
);
const closed = operations.filter(({ security }) => !security);
const newKey = (app, role) => app.ok('POST', '/keys', { name: `the ${role}`, role });

/** Stated here apart from the routes, so that a wrong decorator shows. */
function roleFor({ method, path }) {
  if (['/metrics', '/me'].includes(path)) return 'metrics';
  if (/^\/(keys|backup|pause|resume|manga\/update-domain)\b/.test(path)) return 'admin';
  if (method === 'GET') return 'viewer';
  return /^\/(domains|webhooks\/subscriptions)\b/.test(path) ? 'admin' : 'editor';
}

it('lets each role use its routes and no others, and every route states its role', async () => {
  const app = await startApp();
  const keys = await Promise.all(ROLES.map((role) => newKey(app, role)));
  expect(closed.length).toBeGreaterThan(60);
  const faults = [];
  for (const operation of closed) {
    const { method, path } = operation;
    if (operation['x-role'] !== roleFor(operation)) faults.push(`${method} ${path} states ${operation['x-role']}`);
    for (const { role, key } of [...keys, { role: 'none', key: 'swk_wrong' }]) {
      const wanted = role === 'none' ? 401 : ROLES.indexOf(role) < ROLES.indexOf(roleFor(operation)) ? 403 : 'let in';
      for (const body of method === 'GET' ? [undefined] : [undefined, '{"unknown": 1}']) {
        const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
        const reply = await fetch(app.url + path.replace(/\{\w+\}/g, '1'), { method, headers, body });
        await reply.body?.cancel();
        const got = [401, 403].includes(reply.status) ? reply.status : 'let in';
        if (got !== wanted) faults.push(`${method} ${path} as ${role}: ${got}`);
      }
    }
  }
  expect(faults).toEqual([]);
});

it("keeps a team's route for admins, unless it states a role", async () => {
  @Controller('own')
  class OwnController {
    @Get('plain') plain() {}
    @Get('stated') @NeedsRole('viewer') stated(@SentBy() holder) {
      return { data: holder.actor };
    }
  }
  @Module({ controllers: [OwnController] })
  class OwnModule {}
  const app = await startApp({}, { modules: [OwnModule] });
  const headers = { 'x-api-key': (await newKey(app, 'editor')).key };
  expect((await app.call('GET', '/own/plain', undefined, headers)).status).toBe(403);
  expect((await app.call('GET', '/own/stated', undefined, headers)).data).toBe('the editor');
});

it('shows a key once, notes its use, and ends its event stream when it is revoked', async () => {
  const app = await startApp();
  const { id, key } = await newKey(app, 'viewer');
  const headers = { 'x-api-key': key };
  expect((await app.ok('GET', '/keys')).keys).toEqual([
    { id, name: 'the viewer', role: 'viewer', created_at: expect.any(String), last_used_at: null },
  ]);
  const stream = await fetch(`${app.url}/events`, { headers });
  expect((await app.ok('GET', '/keys')).keys[0].last_used_at).not.toBeNull();
  await app.ok('DELETE', `/keys/${id}`);
  expect(await stream.text()).toContain('retry');
  expect((await app.call('GET', '/me', undefined, headers)).status).toBe(401);
  expect((await app.call('GET', '/me', undefined, { 'x-api-key': API_KEY })).data).toEqual({
    name: 'admin',
    role: 'admin',
  });
});

it('refuses a name that the history could not tell from another', async () => {
  const app = await startApp();
  await newKey(app, 'viewer');
  for (const name of ['The Viewer', 'Admin']) {
    expect((await app.call('POST', '/keys', { name, role: 'editor' })).json).toMatchObject({
      code: 'conflict',
      field: 'name',
    });
  }
});
