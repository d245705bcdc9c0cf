const { readdirSync } = require('node:fs');
const { join } = require('node:path');

/** The folders of src/. A row imports only from itself and the rows above it, and tells those below through events. */
const ROWS = [
  ['config', 'common', 'database', 'model', 'chapter-numbers', 'file-names', 'images', 'api', 'runtime'],
  ['events', 'history', 'limits'],
  ['sources', 'library'],
  ['sync'],
  ['manga', 'matching', 'reviews', 'domains', 'sync-jobs', 'jobs', 'nightly', 'watch', 'fleet', 'keys'],
  ['activity', 'notifications', 'webhooks', 'health', 'maintenance', 'dashboard', 'cli', 'contracts', 'compat'],
];
const COMPOSITION_ROOT = '^src/[^/]+$';
const SPEC_FILE = '\\.spec\\.ts$';

// A folder that is in no row, such as one that `nest g` has made, may use all of them, and none may use it.
const folders = readdirSync(join(__dirname, 'src'), { withFileTypes: true }).filter((entry) => entry.isDirectory());
const added = folders.map(({ name }) => name).filter((name) => !ROWS.flat().includes(name));
if (added.length > 0) ROWS.push(added);

const inFolders = (folders) => `^src/(${folders.join('|')})/`;

const rowRules = ROWS.slice(0, -1).map((row, index) => ({
  name: 'no-import-from-a-lower-row',
  from: { path: inFolders(row) },
  to: { path: inFolders(ROWS.slice(index + 1).flat()) },
}));

const rules = [
  ...rowRules,
  {
    name: 'sync-is-reached-through-its-index',
    from: { pathNot: inFolders(['sync', 'compat']) },
    to: { path: inFolders(['sync']), pathNot: '^src/sync/index\\.ts$' },
  },
  { name: 'nothing-uses-compat', from: { pathNot: inFolders(['compat']) }, to: { path: inFolders(['compat']) } },
  { name: 'no-cycle', from: {}, to: { circular: true } },
  { name: 'no-import-of-the-composition-root', from: { pathNot: COMPOSITION_ROOT }, to: { path: COMPOSITION_ROOT } },
  {
    name: 'only-the-database-imports-migrations',
    from: { path: '^src/', pathNot: [COMPOSITION_ROOT, inFolders(['database'])] },
    to: { path: '^migrations/' },
  },
  {
    name: 'migrations-import-only-the-top-row',
    from: { path: '^migrations/' },
    to: { path: inFolders(ROWS.slice(1).flat()) },
  },
  { name: 'no-import-of-tests-or-scripts', from: {}, to: { path: '^(test|scripts)/' } },
  // An import that cannot be followed would slip past every other rule.
  { name: 'no-unresolved-import', from: {}, to: { couldNotResolve: true } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    exclude: { path: SPEC_FILE },
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    // Counts type-only imports too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
