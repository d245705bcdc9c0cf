import { readFileSync } from 'node:fs';
import { Body, Controller, Module, Post } from '@nestjs/common';
import { describe, expect, it } from '@jest/globals';
import { IsObject, ValidateBy } from 'class-validator';
import { createServer, Database, Library, sql, WriteScope } from 'scraper-worker';
import { EntitySchema } from 'typeorm';
import { CreateNotes1800000000000, Note, NotesModule } from '../examples/notes.module.js';
import { PlainLibraryModule } from '../examples/plain-library.module.js';
import { startApp } from './support/app.js';
import { afterTest, API_KEY, asEnvironment, baseSettings, tempFolder } from './support/world.js';

const NOTES = { imports: [NotesModule], entities: [Note], migrations: [CreateNotes1800000000000] };
const mangaId = '3f2b8c1e-7d4a-4e9b-a6c5-1f0e2d3c4b5a';

async function start(additions, variables?) {
  variables ??= asEnvironment(await baseSettings(tempFolder()));
  const app = await createServer({ ...additions, variables: { ...variables, LOG_LEVEL: 'silent' } });
  let closing;
  const stop = () => (closing ??= app.close());
  afterTest(stop);
  const call = async (path, body?, key = API_KEY) => {
    const headers = { 'x-api-key': key, 'content-type': 'application/json' };
    const reply = await fetch((await app.getUrl()) + path, {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
    });
    return { status: reply.status, body: await reply.json() };
  };
  return { variables, call, stop, database: app.get(Database) };
}

describe("a team's controller", () => {
  it('is behind the key, is in Swagger, and has a table that outlasts a start without it', async () => {
    const first = await start(NOTES);
    const note = { mangaId, remarks: [{ page: 3, text: 'Upside down.' }] };
    expect((await first.call('/notes', note, 'wrong')).status).toBe(401);
    expect(await first.call('/notes', note)).toMatchObject({ status: 201, body: note });
    expect((await first.call('/docs-json')).body.components.schemas.NewNote.required).toContain('remarks');
    await first.stop();

    await (await start({}, first.variables)).stop();
    expect((await (await start(NOTES, first.variables)).call(`/notes?mangaId=${mangaId}`)).body).toMatchObject([note]);
  });

  it.each([
    [{ mangaId: 'x', remarks: [] }, 'mangaId must be a UUID'],
    [
      {
        mangaId,
        remarks: [
          { page: 1, text: 'a' },
          { page: 0, text: 'b' },
        ],
      },
      'remarks.1.page must not be less than 1',
    ],
    [{ mangaId, remarks: [{ page: 1, text: 'a', colour: 'red' }] }, 'Unknown field: remarks.0.colour'],
    [
      { mangaId, remarks: [{ page: 1, text: 'a', constructor: 'x' }] },
      'remarks must not have a field named constructor',
    ],
    [{ mangaId, remarks: 'none' }, 'remarks'],
  ])('refuses %j, and names the field', async (body, error) => {
    expect(await (await start(NOTES)).call('/notes', body)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining(error) },
    });
  });

  it('may take a body that has no class, and have rules that are asynchronous', async () => {
    class Labels {
      @IsObject()
      @ValidateBy({
        name: 'free',
        validator: { validate: async (value) => !value.taken, defaultMessage: () => 'labels are taken' },
      })
      labels: object;
    }
    @Controller()
    class Echo {
      @Post('any') any(@Body() body: Record<string, unknown>) {
        return body;
      }
      @Post('labels') labels(@Body() body: Labels) {
        return body;
      }
    }
    @Module({ controllers: [Echo] })
    class EchoModule {}

    const { call } = await start({ imports: [EchoModule] });
    expect((await call('/any', { a: [1] })).body).toEqual({ a: [1] });
    expect((await call('/labels', { labels: { a: 1 } })).body).toEqual({ labels: { a: 1 } });
    expect((await call('/labels', { labels: { taken: true } })).body.error).toBe('labels are taken.');
  });
});

describe("a team's table", () => {
  const scope = WriteScope.named('notes');
  async function withNotes() {
    const { database } = await start(NOTES);
    for (const [id, mangaId] of [
      ['a', 'mine'],
      ['b', 'yours'],
    ]) {
      await database.write((tx) => tx.insert(Note, { id, mangaId, remarks: [] }), scope);
    }
    return database;
  }

  it.each([
    ['removeWhere', (tx) => tx.removeWhere(Note, { id: undefined })],
    ['changeWhere', (tx) => tx.changeWhere(Note, [{ id: undefined }], { mangaId: 'lost' })],
    ['remove', (tx) => tx.remove(Note, {})],
  ])('is not written to as a whole when %s is given no id', async (_name, write) => {
    const database = await withNotes();
    await expect(database.write(write, scope)).rejects.toThrow('Note cannot be written to by id, which is undefined.');
    expect(await database.read.distinct(Note, 'mangaId')).toHaveLength(2);
  });

  it('meets every condition of a list, also beside an OR', async () => {
    const { read } = await withNotes();
    expect(await read.find(Note, [sql`id = 'a' OR id = 'b'`, { mangaId: 'yours' }])).toMatchObject([{ id: 'b' }]);
  });

  it('takes no row whose id is left to be generated', async () => {
    const Thing = new EntitySchema({
      name: 'Thing',
      columns: { id: { type: 'uuid', primary: true, generated: 'uuid' } },
    });
    const { database } = await start({ entities: [Thing] });
    await expect(database.write((tx) => tx.insert(Thing, {}), scope)).rejects.toThrow('A new Thing needs its id');
  });
});

describe('the examples of the manual', () => {
  it('leave the built-in library in place while the new one has no folder', async () => {
    const app = await startApp({}, { modules: [PlainLibraryModule] });
    expect(app.get(Library).kind).toBe('folder');
  });

  it.each(['main', 'journal.module'])('are shown as they are: %s', (name) => {
    expect(readFileSync('docs/extending.md', 'utf8')).toContain(readFileSync(`examples/${name}.ts`, 'utf8'));
  });
});
