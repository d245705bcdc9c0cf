import type { Command, Option } from './command.js';

const SERIES_OPTIONS: Option[] = [
  { name: 'from', value: 'N', help: 'Leave out the chapters before number N.' },
  { name: 'language', value: 'L', help: 'For a source with several, such as en or pt-br. Default: DEFAULT_LANGUAGE.' },
  {
    name: 'numbering',
    value: 'HOW',
    help: 'as_listed, continuous (seasons end to end) or position. Default: as_listed.',
  },
  { name: 'extras', value: 'HOW', help: 'skip, or between: place entries with no number between their neighbours.' },
  { name: 'no-guard', help: 'Fetch also what looks like a placeholder, a wrong number or another series.' },
];

const REMOTE_OPTIONS: Option[] = [
  { name: 'server', value: 'URL', help: 'Default: API_URL, or else HOST and PORT.' },
  { name: 'key', value: 'KEY', help: 'Default: ADMIN_API_KEY, or else the key kept beside the database.' },
];

export const SERVE: Command = {
  name: 'serve',
  summary: 'Run the server, with its API and dashboard.',
  options: [],
  load: () => import('./serve.command.js'),
};

export const COMMANDS: [Command, ...Command[]] = [
  SERVE,
  {
    name: 'sync',
    summary: 'Download the missing chapters into a folder and exit. Needs no server.',
    details: 'It waits out a short rate limit, but not an outage. Run it again to carry on.',
    operand: { name: 'URL', count: 'one or more' },
    options: [
      { name: 'to', value: 'FOLDER', help: 'Each series gets a folder in it. Default: LIBRARY_PATH.' },
      ...SERIES_OPTIONS,
    ],
    load: () => import('./sync/sync.command.js'),
  },
  {
    name: 'add',
    summary: 'Register series with a running server.',
    details: 'A series that is registered already is left as it is, and is no failure.',
    operand: { name: 'URL', count: 'one or more' },
    options: [
      { name: 'id', value: 'UUID', help: "The backend's manga_id, which a site library needs. For one URL only." },
      { name: 'title', value: 'TITLE', help: "In place of the source's title. For one URL only." },
      ...SERIES_OPTIONS,
      ...REMOTE_OPTIONS,
    ],
    load: () => import('./remote/add.command.js'),
  },
  {
    name: 'list',
    summary: "List a running server's series.",
    options: [
      { name: 'status', value: 'STATUS', help: 'Only those that are idle, scanning, syncing or in error.' },
      { name: 'domain', value: 'DOMAIN', help: 'Only those from this source.' },
      { name: 'title', value: 'TEXT', help: 'Only those whose title contains this.' },
      ...REMOTE_OPTIONS,
    ],
    load: () => import('./remote/list.command.js'),
  },
  {
    name: 'status',
    summary: 'Show how a running server, or one of its series, is doing.',
    details: 'It exits with 1 if a series is in error or a service is down.',
    operand: { name: 'ID', count: 'at most one' },
    options: REMOTE_OPTIONS,
    load: () => import('./remote/status.command.js'),
  },
  {
    name: 'import',
    summary: 'Register the series of a CSV file or a list of URLs with a running server.',
    details: 'Give - to read standard input. It exits with 1 if a row is invalid; the other rows still count.',
    operand: { name: 'FILE', count: 'one' },
    options: [{ name: 'dry-run', help: 'Say what would happen, and change nothing.' }, ...REMOTE_OPTIONS],
    load: () => import('./remote/import.command.js'),
  },
  {
    name: 'doctor',
    summary: 'Check the settings, folders, database and services.',
    details: 'It changes nothing. It exits with 1 if a check fails; a warning is no failure.',
    options: [],
    load: () => import('./doctor/doctor.command.js'),
  },
  {
    name: 'backup',
    summary: 'Write a consistent copy of the database, also while the server runs.',
    details: "The library's files are not part of it.",
    operand: { name: 'FILE', count: 'one' },
    options: [{ name: 'force', help: 'Replace FILE if it exists.' }],
    load: () => import('./database/backup.command.js'),
  },
  {
    name: 'restore',
    summary: 'Replace the database with a backup. Stop the server first.',
    details: 'The file is checked first, and the old database is kept in the backups folder.',
    operand: { name: 'FILE', count: 'one' },
    options: [],
    load: () => import('./database/restore.command.js'),
  },
  {
    name: 'migrate-to-postgres',
    summary: 'Copy the SQLite database into PostgreSQL. Stop the server first.',
    details: 'It reads DATABASE_PATH, and writes to DATABASE_URL.',
    options: [],
    load: () => import('./database/migrate-to-postgres.command.js'),
  },
  {
    name: 'demo',
    summary: 'Serve a few sample series, with no network.',
    details: 'It ignores your settings, keeps its files in demo-data/, and starts afresh each time.',
    options: [
      { name: 'port', value: 'PORT', help: "The dashboard's port: 3000, or a free one if that is taken." },
      { name: 'delay', value: 'MS', help: 'The time between two chapters: 2000.' },
    ],
    load: () => import('./demo/demo.command.js'),
  },
];
