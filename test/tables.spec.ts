import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { tempFolder } from './support/world.js';

it.each([
  ['notes/other.ts', 'sql`SELECT 1 FROM notes`', ''],
  ['mail/mail.ts', "log('It has notes. They are FROM_notes'); const note: Note = notes.find(isNote);", ''],
  ['mail/mail.ts', 'sql`SELECT ${1} FROM mail JOIN notes n ON ${2}`', 'mail.ts:1 names the table notes'],
  ['mail/mail.ts', 'const table = sql`notes`;', 'names the table notes'],
  ['mail/mail.ts', 'tx.removeWhere(Note, {});', 'names the table notes'],
])('the check of tables, given %s with %s', (path, code, complaint) => {
  const root = tempFolder();
  for (const [name, text] of [
    ['notes/note.entity.ts', "@Entity('notes')\nexport class Note {}"],
    [path, code],
  ]) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const { status, stderr } = spawnSync(process.execPath, ['scripts/check-tables.js', root], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([complaint ? 1 : 0, expect.stringContaining(complaint)]);
});
