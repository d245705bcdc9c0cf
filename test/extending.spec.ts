import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { JournalModule } from '../examples/journal.module.js';
import { JsonSourceModule } from '../examples/json-source.module.js';
import { PlainLibraryModule } from '../examples/plain-library.module.js';
import { Library } from '../src/library/library.js';
import { startApp } from './support/app.js';
import { png, readZip } from './support/files.js';
import { serve } from './support/http.js';
import { tempFolder, until, world } from './support/world.js';

describe('the examples of the manual', () => {
  it('carry chapters from a new source to a new library, and tell a new listener', async () => {
    const site = await serve(world, 'json', ({ path }) => {
      if (path === '/series') {
        return { json: { chapters: ['1', '2.5'].map((number) => ({ number, url: `${site}/chapter/${number}` })) } };
      }
      if (path.startsWith('/chapter/')) {
        return { json: { pages: ['a', 'b'].map((page) => `${site}/page${path}/${page}`) } };
      }
      return { body: png(path) };
    });
    const shelf = tempFolder();
    const modules = [JsonSourceModule, PlainLibraryModule.at(shelf), JournalModule];
    const app = await startApp({ PRIVATE_SOURCE_HOSTS: '127.0.0.1' }, { modules });
    await app.call('PUT', '/domains/127.0.0.1', { source: 'json' });

    const id = await app.register({ manga_url: `${site}/series` });
    const folder = join(shelf, (await app.waitForStatus(id, 'idle')).manga_id);

    expect(readdirSync(folder).sort()).toEqual(['1.cbz', '2.5.cbz']);
    const pages = readZip(readFileSync(join(folder, '2.5.cbz')));
    expect([...pages.values()]).toEqual([png('/page/chapter/2.5/a'), png('/page/chapter/2.5/b')]);
    const journal = () =>
      readFileSync(join(app.folder, 'data', 'journal.jsonl'), { encoding: 'utf8', flag: 'a+' })
        .split('\n')
        .filter(Boolean);
    await until('both lines of the journal', () => journal().length === 2);
    expect(
      journal()
        .map((line) => JSON.parse(line).data.chapter_number)
        .sort(),
    ).toEqual([1, 2.5]);
  });

  it('leave the built-in library in place while the new one has no folder', async () => {
    const app = await startApp({}, { modules: [PlainLibraryModule.at(undefined)] });
    expect(app.get(Library).kind).toBe('folder');
  });

  it.each(['json-source', 'plain-library', 'journal'])('are shown as they are: %s', (name) => {
    const code = readFileSync(`examples/${name}.module.ts`, 'utf8');
    const afterImports = code.slice(code.indexOf('\n\n') + 2);
    expect(readFileSync('docs/extending.md', 'utf8')).toContain(afterImports);
  });
});
