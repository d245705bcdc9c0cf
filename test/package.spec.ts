// The packed product, as a team gets it: in another folder, with nothing but the dependencies that it declares.
import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { png, readZip } from './support/files.js';
import { serveJsonSite } from './support/json-site.js';
import { createProcess } from './support/process.js';
import { tempFolder, until } from './support/world.js';

const RELEASED = 'test/fixtures/examples-0.1.1';
/** The demo's drawing code, the help's layout and a decoder, none of which had a class that a module could use. */
const REMOVED = /cli\/demo\/drawing\/|cli\/help|decode-page|tasks\/lanes/;
const RELEASED_MAIN = `
  import { main } from 'scraper-worker';
  import { JournalModule } from './journal.module.js';
  import { JsonSourceModule } from './json-source.module.js';
  import { PlainLibraryModule } from './plain-library.module.js';
  await main({ imports: [JsonSourceModule, PlainLibraryModule.at(process.env.PLAIN_LIBRARY_PATH), JournalModule] });`;

let team;
const run = async (file, args, options = {}) =>
  (
    await promisify(execFile)(file, args, { cwd: team, ...options }).catch((error) =>
      Promise.reject(new Error(error.stdout + error.stderr)),
    )
  ).stdout;
const evaluate = async (code) => JSON.parse(await run(process.execPath, ['--input-type=module', '--eval', code]));

/** Tests reach no registry, so the dependencies are linked. `npm run check:install` hands over a real install instead. */
async function unpackAndLink() {
  const installed = join(team, 'node_modules', 'scraper-worker');
  mkdirSync(installed, { recursive: true });
  await run('npm', ['pack', '--ignore-scripts', '--offline', '--pack-destination', team], { cwd: '.' });
  const tarball = readdirSync(team).find((name) => name.endsWith('.tgz'));
  await run('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
  const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of [...Object.keys(dependencies), '@types/node']) {
    mkdirSync(dirname(join(team, 'node_modules', name)), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(team, 'node_modules', name));
  }
}

beforeAll(async () => {
  team = process.env.INSTALLED_IN ?? mkdtempSync(join(tmpdir(), 'scraper-worker-team-'));
  if (!process.env.INSTALLED_IN) await unpackAndLink();

  cpSync('examples', join(team, 'src', 'examples'), { recursive: true, filter: (path) => !path.endsWith('.json') });
  mkdirSync(join(team, 'src', 'released'));
  for (const name of readdirSync(RELEASED).filter((one) => one.endsWith('.ts'))) {
    const code = readFileSync(join(RELEASED, name), 'utf8').replaceAll("'../src/", "'scraper-worker/dist/src/");
    writeFileSync(join(team, 'src', 'released', name), code);
  }
  writeFileSync(join(team, 'src', 'released', 'main.ts'), RELEASED_MAIN);
  writeFileSync(join(team, 'package.json'), '{"type": "module"}');
  writeFileSync(join(team, 'tsconfig.json'), /```json\n([^`]+)```/.exec(readFileSync('docs/extending.md', 'utf8'))[1]);
  await run(process.execPath, [resolve('node_modules/typescript/bin/tsc')]);
}, 300_000);

afterAll(() => rmSync(team, { recursive: true, force: true }));

describe('the package', () => {
  it('exports these names, and a change to them is a change to the promise', async () => {
    const names = await evaluate(`
      console.log(JSON.stringify([Object.keys(await import('scraper-worker')), Object.keys(await import('scraper-worker/testing'))]))`);
    expect(names.map((list) => list.join(' '))).toEqual([
      'CUSTOM_LIBRARY Clock Database Environment Events FinalError History HttpClient Library NeedsRole Open PageDownloader RemoteArchives ' +
        'RequestRates SPOOL SentBy ServiceError Settings Source Sources SourcesModule StartupError UnusableArchiveError WriteScope ' +
        'ZIP_STORE asStorageOutage createServer domainOf domainService entriesOf finishPart main perSecond sql streamZip writePart',
      'libraryContract sourceContract',
    ]);
  });

  it('still has each file of 0.1.1 under its path, with its classes', async () => {
    const released = Object.entries(JSON.parse(readFileSync(join(RELEASED, 'classes.json'), 'utf8')));
    const lacking = await evaluate(`
      import 'reflect-metadata';
      const lacking = [];
      for (const [path, classes] of ${JSON.stringify(released.filter(([path]) => !REMOVED.test(path)))}) {
        const found = await import('scraper-worker/' + path).catch(() => null);
        lacking.push(...(found ? classes.filter((name) => typeof found[name] !== 'function') : [path]));
      }
      console.log(JSON.stringify(lacking));`);
    expect(lacking).toEqual([]);
  });

  it.each(['examples', 'released'])('runs a source, a library and a listener from src/%s', async (folder) => {
    const [site, shelf] = [await serveJsonSite(), tempFolder()];
    const inProcess = folder === 'released' ? { PLAIN_LIBRARY_PATH: shelf } : {};
    const app = await createProcess(
      { PRIVATE_SOURCE_HOSTS: '127.0.0.1', ...inProcess },
      join(team, 'dist', folder, 'main.js'),
    );
    if (folder === 'examples') writeFileSync(join(app.folder, '.env'), `PLAIN_LIBRARY_PATH=${shelf}`);
    await app.start();
    await app.ok('PUT', '/domains/127.0.0.1', { source: 'json' });

    const { manga_id } = await app.sync({ manga_url: `${site}/series` });
    expect(readdirSync(join(shelf, manga_id)).sort()).toEqual(['1.cbz', '2.5.cbz', '2.cbz']);
    const pages = readZip(readFileSync(join(shelf, manga_id, '2.5.cbz')));
    expect([...pages.values()]).toEqual([png('/page/chapter/2.5/a'), png('/page/chapter/2.5/b')]);
    const journal = join(app.folder, 'data', 'journal.jsonl');
    await until(
      'three lines of the journal',
      () => existsSync(journal) && readFileSync(journal, 'utf8').split('\n').length === 4,
    );
  });

  it("gives the sync command a team's source, and keeps it to a folder", async () => {
    const [site, shelf, folder] = [await serveJsonSite(), tempFolder(), tempFolder()];
    const example = join(team, 'dist', 'examples');
    const source = readFileSync(join(example, 'json-source.module.js'), 'utf8').replace('json.example', '127.0.0.1');
    writeFileSync(
      join(example, 'loopback-source.module.js'),
      source.replace("name = 'json';", "name = 'json'; this.precedence = 1;"),
    );
    writeFileSync(
      join(example, 'loopback.js'),
      readFileSync(join(example, 'main.js'), 'utf8').replace('./json-source', './loopback-source'),
    );

    const env = {
      PATH: process.env.PATH,
      PRIVATE_SOURCE_HOSTS: '127.0.0.1',
      PLAIN_LIBRARY_PATH: shelf,
      DEFAULT_DOMAIN_DELAY_MS: '0',
    };
    const output = await run(
      process.execPath,
      [join(example, 'loopback.js'), 'sync', `${site}/series`, '--to', folder, '--json'],
      { env },
    );
    expect([JSON.parse(output).series[0].fetched, readdirSync(shelf)]).toEqual([[1, 2, 2.5], []]);
  });
});
