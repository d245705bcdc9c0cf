import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { COMMANDS } from '../../src/cli/commands.js';
import { Shell, WITHOUT_NEST } from './shell.js';

describe('the command line', () => {
  it('shows its version and the help of every command, without Nest and whatever the settings', async () => {
    const shell = new Shell({ PORT: 'bad' });
    const run = (...args) => shell.start(args, { nodeOptions: WITHOUT_NEST }).ended;
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    expect(await run('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });

    const general = await run('-h');
    expect(general.stdout).toContain('Exit codes');
    for (const { name } of COMMANDS) {
      expect(general.stdout).toContain(`\n  ${name} `);
      expect(await run(name, '--help')).toMatchObject({ code: 0, stdout: expect.stringContaining(`worker ${name} `) });
    }
    expect((await run('sync', 'https://comics.example/a')).stderr).toContain('It loaded @nestjs');
  });

  it.each([
    [['fetch'], 'must be a command'],
    [['--port', '1'], 'must be a command'],
    [['sync'], 'needs a URL'],
    [['sync', 'ftp://comics.example/a'], 'not the http or https URL'],
    [['sync', 'comics.example/a', '--form', '3'], 'no option --form'],
    [['sync', 'comics.example/a', '--to', '--from', '3'], '--to needs its FOLDER'],
    [['sync', 'comics.example/a', '--from', 'three'], '--from must be a number'],
    [['add', 'comics.example/a', '--language', 'English'], '--language must be'],
    [['add', 'comics.example/a', 'comics.example/b', '--title', 'A'], 'one URL only'],
    [['list', '--key', '-vh', '--status', 'done'], '--status must be one of'],
    [['--dry-run', 'import'], 'needs a FILE'],
    [['list', '--status', 'done'], '--status must be one of'],
    [['search'], 'needs a TITLE'],
    [['set', '--priority', '5'], 'a SERIES, filters'],
    [['set', 'Crow', '--tag', 'old', '--priority', '5'], 'a SERIES, filters'],
    [['set', 'Crow'], 'something to change'],
    [['set', '--all', '--rename', 'Crow'], 'one SERIES only'],
    [['set', 'Crow', '--ignore', '7,12-10'], '--ignore must be numbers'],
    [['set', 'Crow', '--paused', 'maybe'], '--paused must be one of'],
    [['import', 'a.csv', '--dry-run=false'], 'takes no value'],
    [['backup', 'a.db', 'b.db'], 'does not expect "b.db"'],
  ])('refuses %j with exit code 2, and does nothing', async (args, message) => {
    const shell = new Shell();
    expect(await shell.run(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
    expect(readdirSync(shell.folder)).toEqual([]);
  });

  it('gives a failure as JSON too', async () => {
    expect(await new Shell({ PORT: 'bad' }).json('list')).toEqual({ code: 1, error: expect.stringContaining('PORT') });
  });
});
