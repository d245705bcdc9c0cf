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

const FILTER_OPTIONS: Option[] = [
  { name: 'status', value: 'STATUS', help: 'Only those that are idle, scanning, syncing or in error.' },
  { name: 'domain', value: 'DOMAIN', help: 'Only those from this source.' },
  { name: 'title', value: 'TEXT', help: 'Only those whose title contains this.' },
  { name: 'tag', value: 'TAG', help: 'Only those that have this tag.' },
];

const CHANGE_OPTIONS: Option[] = [
  { name: 'add-tags', value: 'LIST', help: 'Add these tags.' },
  { name: 'remove-tags', value: 'LIST', help: 'Remove these tags.' },
  { name: 'paused', value: 'yes|no', help: 'Stop the timed scans.' },
  { name: 'blocked', value: 'yes|no', help: 'Cancel all work, and keep every scan and job away.' },
  { name: 'priority', value: 'N', help: 'Higher goes first.' },
  { name: 'check', value: 'HOW', help: 'fixed (at the interval) or adaptive (by the rhythm of releases).' },
  { name: 'interval', value: 'MINUTES', help: 'The time between two scans.' },
  { name: 'from', value: 'N', help: 'Leave out the chapters before number N.' },
  { name: 'ignore', value: 'LIST', help: 'The chapters to leave out, such as 7,10-12. Replaces the list.' },
  { name: 'language', value: 'L', help: 'For a source with several, such as en or pt-br.' },
  { name: 'preferred-groups', value: 'LIST', help: 'Translation groups, best first.' },
  { name: 'excluded-groups', value: 'LIST', help: 'Translation groups to leave out.' },
  { name: 'guard', value: 'yes|no', help: 'Ask about doubtful chapters.' },
  { name: 'approval', value: 'yes|no', help: 'Ask about every chapter.' },
  { name: 'delay', value: 'MINUTES', help: 'How long a new release waits.' },
  { name: 'upgrade', value: 'WHICH', help: 'The newer versions that replace a file: never, preferred or any.' },
  { name: 'rename', value: 'TITLE', help: 'A new title. For one series only.' },
  { name: 'url', value: 'URL', help: 'Another source. For one series only.' },
  { name: 'fallbacks', value: 'LIST', help: 'Its URLs on up to four other sites. For one series only.' },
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
    name: 'search',
    summary: 'Look for a title on MangaDex and the sites that a running server knows.',
    details: 'It exits with 3 if nothing was found and a site gave no answer.',
    operand: { name: 'TITLE', count: 'one or more' },
    options: [{ name: 'domain', value: 'DOMAIN', help: 'Ask only this site.' }, ...REMOTE_OPTIONS],
    load: () => import('./remote/search.command.js'),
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
    options: [...FILTER_OPTIONS, ...REMOTE_OPTIONS],
    load: () => import('./remote/list.command.js'),
  },
  {
    name: 'set',
    summary: "Change the settings of one of a running server's series, or of many.",
    details:
      'SERIES is an id, a URL or a whole title. For many, give filters or --all in its place.\n' +
      'A LIST has commas between its items. "none" clears --from, --ignore, --language, the groups and --fallbacks.',
    operand: { name: 'SERIES', count: 'at most one' },
    options: [
      ...FILTER_OPTIONS,
      { name: 'all', help: 'Every series.' },
      ...CHANGE_OPTIONS,
      { name: 'dry-run', help: 'Say what would happen, and change nothing.' },
      ...REMOTE_OPTIONS,
    ],
    load: () => import('./remote/set.command.js'),
  },
  {
    name: 'status',
    summary: 'Show how a running server, or one of its series, is doing.',
    details: 'A SERIES is an id, a URL or a whole title. It exits with 1 if a series is in error or a service is down.',
    operand: { name: 'SERIES', count: 'at most one' },
    options: REMOTE_OPTIONS,
    load: () => import('./remote/status.command.js'),
  },
  {
    name: 'import',
    summary: 'Register the series of a CSV file or a list of URLs with a running server.',
    details: 'Give - to read standard input. It exits with 1 if a row is invalid; the other rows still count.',
    operand: { name: 'FILE', count: 'one' },
    options: [
      { name: 'mode', value: 'MODE', help: 'update also applies the edits of registered series. add unless given.' },
      { name: 'dry-run', help: 'Say what would happen, and change nothing.' },
      ...REMOTE_OPTIONS,
    ],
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
