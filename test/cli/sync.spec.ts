import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { readLibrary, samePages, strayFiles } from '../support/files.js';
import { startMangaDex } from '../support/mangadex.js';
import { range, startUpstream } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, failCalls, heal, holdCalls, moment, until, untilCalls, world } from '../support/world.js';
import { preloading, Shell } from './shell.js';

const isImage = ({ path }) => path.endsWith('.png');
const isChapter = ({ path }) => path.includes('/chapter-');
const tooManyRequests = (seconds) => ({ status: 429, headers: { 'retry-after': `${seconds}` } });

async function setUp(chapters = [1, 2, 3], env = {}) {
  const site = await startWordPressSite(world, { theme: 'madara' });
  const series = site.addSeries({ slug: 'salt', title: 'Salt and Crow', chapters });
  const shell = new Shell({ PRIVATE_SOURCE_HOSTS: '127.0.0.2,127.0.0.3', ...env });
  const numbers = () => readLibrary(shell.path('comics')).map(({ number }) => number);
  return { site, series, shell, numbers, args: ['sync', series.url, '--to', 'comics'] };
}

describe('sync', () => {
  it('puts the chapters on disk, then fetches nothing, then only what is new', async () => {
    const { series, shell, numbers, args } = await setUp([1, 2, 2.5]);
    const first = await shell.run(...args);
    expect(first).toMatchObject({ code: 0, stderr: '' });
    expect(first.stdout).toContain('Salt and Crow: saved chapter 2.5.');
    expect(first.stdout).not.toContain('\x1b');
    expect(numbers()).toEqual([1, 2, 2.5]);
    for (const book of readLibrary(shell.path('comics'))) {
      expect(samePages(book.pages, series.pagesOf(book.number))).toBe(true);
    }
    expect(existsSync(shell.path('comics', 'Salt and Crow', 'cover.png'))).toBe(true);

    world.calls.length = 0;
    expect(await shell.run(...args)).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });
    expect(callsTo((call) => isImage(call) || isChapter(call))).toEqual([]);

    series.release(3);
    expect(await shell.json(...args)).toMatchObject({
      code: 0,
      series: [{ outcome: 'complete', fetched: [3], in_library: 4, folder: shell.path('comics', 'Salt and Crow') }],
    });
    expect(readdirSync(shell.folder)).toEqual(['comics']);
    expect(readdirSync(shell.temporaryFolder)).toEqual([]);
  });

  it('says what it left out, and fetches that with the flag that it names', async () => {
    const named = (title) => ({ title, slug: title.toLowerCase().replaceAll(' ', '-') });
    const { shell, numbers, args } = await setUp(
      [1, 2, 'Interlude', 'Season 2 Chapter 1', 'Season 2 Chapter 2', 'Season 2 Chapter 3 Raw'].map((one) =>
        typeof one === 'string' ? named(one) : one,
      ),
    );
    const { stdout } = await shell.run(...args);
    expect([numbers(), stdout]).toEqual([[1, 2], expect.stringMatching(/--numbering continuous[^]*--extras between/)]);

    const flags = ['--numbering', 'continuous', '--extras', 'between'];
    expect(await shell.json(...args, ...flags)).toMatchObject({
      series: [{ fetched: [2.5, 3, 4], left_out: [{ chapter_numbers: [5], flag: '--no-guard' }] }],
    });
    expect(await shell.json(...args, ...flags, '--no-guard')).toMatchObject({
      series: [{ fetched: [5], left_out: [] }],
    });
  });

  it('takes --from and --language, and a URL that is given twice once', async () => {
    const mangadex = await startMangaDex(world);
    const chapters = [1, 2, 3, 4, ...[1, 2, 3].map((number) => ({ number, language: 'es' }))];
    const { url } = mangadex.addSeries({ title: 'Salt', chapters });
    const result = await new Shell(mangadex.env).json('sync', url, url, '--from', '2', '--language', 'ES');
    expect(result).toMatchObject({ code: 0, series: [{ fetched: [2, 3] }] });
  });

  it('fills a folder although .env describes a paused site on PostgreSQL', async () => {
    const upstream = await startUpstream(world);
    const series = upstream.addSeries({ slug: 'salt', chapters: [1, 2] });
    const shell = new Shell();
    const settings = { ...upstream.env, START_PAUSED: true, ROLE: 'api', DATABASE_URL: 'postgres:///unused' };
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
    writeFileSync(shell.path('.env'), lines.join('\n'));
    expect((await shell.run('sync', series.url)).code).toBe(0);
    expect(readLibrary(shell.path('data', 'library'))).toHaveLength(2);
    expect(callsTo(({ service }) => service !== 'scraper')).toEqual([]);
    expect(readdirSync(shell.path('data'))).toEqual(['library']);
  });

  it('names what failed, fetches the rest, and exits with 1', async () => {
    const { site, shell, numbers, args } = await setUp();
    failCalls(({ path }) => path.includes('/chapter-2/'), { status: 500 });
    const { code, stdout } = await shell.run(...args, `${site.origin}/manga/absent/`);
    expect(code).toBe(1);
    expect(stdout).toMatch(/Chapter 2 failed.*500/);
    expect(stdout).toMatch(/absent: nothing was fetched.\n.*404/);
    expect(numbers()).toEqual([1, 3]);
  });

  it('exits with 3 at an outage, once the series of other sites are done', async () => {
    const { shell, args } = await setUp(range(1, 10), { RETRY_DELAY_MS: 600_000 });
    const other = await startWordPressSite(world, { theme: 'themesia', host: '127.0.0.3' });
    const { url } = other.addSeries({ slug: 'moss', chapters: [1, 2] });
    failCalls((call) => call.service === 'site:127.0.0.2' && isChapter(call), { status: 503 });
    expect(await shell.json(...args, url)).toMatchObject({
      code: 3,
      series: [
        { outcome: 'unavailable', error: expect.stringContaining('503'), remaining: 10 },
        { outcome: 'complete', fetched: [1, 2] },
      ],
    });
  });

  it('replaces the lost cover of one series although another is stuck', async () => {
    const { series, shell, args } = await setUp([1]);
    const cover = shell.path('comics', 'Salt and Crow', 'cover.png');
    await shell.run(...args);
    rmSync(cover);

    const other = await startWordPressSite(world, { theme: 'madara', host: '127.0.0.3' });
    failCalls(({ service }) => service === 'site:127.0.0.3', tooManyRequests(3600));
    const isCover = ({ url }) => url.href === series.coverUrl;
    const release = holdCalls(isCover);
    const running = shell.start([...args, `${other.origin}/manga/moss/`]);
    await untilCalls(isCover, 2);
    await moment();
    release();
    expect((await running.ended).code).toBe(3);
    expect(existsSync(cover)).toBe(true);
  });

  it('exits with 3 if the site cannot be reached at all', async () => {
    const { shell, args } = await setUp();
    failCalls(() => true, 'drop');
    expect(await shell.json(...args)).toMatchObject({ code: 3, series: [{ outcome: 'unavailable' }] });
  });

  it('waits out a short 429', async () => {
    const { shell, numbers, args } = await setUp();
    failCalls(isChapter, tooManyRequests(1), 1);
    expect(await shell.run(...args)).toMatchObject({ code: 0, stdout: expect.stringContaining('Waiting: ') });
    expect(numbers()).toEqual([1, 2, 3]);
  });

  it.each([
    ['a long 429', 3600],
    ['short 429s that never end', 1],
  ])('does not wait out %s', async (_, seconds) => {
    const { shell, args } = await setUp();
    failCalls(isChapter, tooManyRequests(seconds));
    expect(await shell.run(...args)).toMatchObject({ code: 3, stdout: expect.stringContaining('429') });
  });

  it("stays for MangaDex's chapter quota", async () => {
    const mangadex = await startMangaDex(world);
    const { url } = mangadex.addSeries({ title: 'Salt', chapters: range(1, 41), pages: 1 });
    const running = new Shell(mangadex.env).start(['sync', url]);
    await until('the wait', () => running.stdout.includes('40 chapters a minute'), 45_000);
    expect((await running.stop('SIGTERM')).code).toBe(143);
  });

  it('leaves no temporary files after Ctrl-C, and the next run carries on', async () => {
    const { series, shell, numbers, args } = await setUp();
    const isHeld = ({ url }) => url.href === series.chapters[2].imageUrls[1];
    holdCalls(isHeld);
    const running = shell.start(args);
    await untilCalls(isHeld);
    await until('two chapters', () => numbers().length === 2);
    expect(await running.stop('SIGINT')).toMatchObject({ code: 130, stdout: expect.stringContaining('Interrupted') });
    expect(readdirSync(shell.temporaryFolder)).toEqual([]);
    expect(strayFiles(shell.path('comics'))).toEqual([]);

    heal();
    expect(await shell.json(...args)).toMatchObject({ code: 0, series: [{ fetched: [3] }] });
  });

  it('draws bars on a terminal', async () => {
    const { shell, args } = await setUp([1, 2, 3], { DEFAULT_DOMAIN_DELAY_MS: 400 });
    const asTerminal = preloading(`import { WriteStream } from 'node:tty';
      const { cursorTo, moveCursor, clearScreenDown } = WriteStream.prototype;
      Object.assign(process.stdout, { isTTY: true, columns: 80, cursorTo, moveCursor, clearScreenDown });`);
    const { code, stdout } = await shell.start(args, { nodeOptions: asTerminal }).ended;
    expect(code).toBe(0);
    expect(stdout).toMatch(/Salt and Crow {2}█+░+ {2}[12]\/3/);
    expect(stdout).not.toContain('saved chapter');
  });

  it("keeps a source's control codes and changes of direction off the terminal", async () => {
    const { site, shell } = await setUp();
    const { url } = site.addSeries({ slug: 'odd', title: 'A\x1b[2JB\x9b2JC\u202eD', chapters: [1] });
    const { stdout } = await shell.run('sync', url);
    expect(stdout).toContain('fetched 1 chapter');
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
  });

  it('names TMPDIR if it cannot be used', async () => {
    const { shell, args } = await setUp([1], { TMPDIR: 'absent' });
    const stderr = expect.stringMatching(/^[^\n]*TMPDIR[^\n]*\n$/);
    expect(await shell.run(...args)).toEqual({ code: 1, stdout: '', stderr });
  });

  it('refuses a --to that is no folder before it asks the site', async () => {
    const { shell, args } = await setUp();
    writeFileSync(shell.path('comics'), '');
    expect(await shell.run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining('--to') });
    expect(world.calls).toEqual([]);
    expect(readdirSync(shell.temporaryFolder)).toEqual([]);
  });
});
