const { readdirSync } = require('node:fs');
const { join } = require('node:path');

/** The folders of src/. A row imports only from itself and the rows above it, and tells those below through events. */
const ROWS = [
  ['config', 'common', 'database'],
  ['events', 'limits'],
  ['sources', 'library'],
  ['sync'],
  ['manga', 'domains', 'sync-jobs', 'jobs', 'nightly', 'fleet'],
  ['notifications', 'webhooks', 'health', 'maintenance', 'dashboard', 'cli'],
];
const COMPOSITION_ROOT = '^src/[^/]+$';
const SPEC_FILE = '\\.spec\\.ts$';

// Checked here, because a rule sees only imports and would miss a folder that has none.
for (const entry of readdirSync(join(__dirname, 'src'), { withFileTypes: true })) {
  if (entry.isDirectory() && !ROWS.flat().includes(entry.name)) {
    throw new Error(`src/${entry.name} is in no row. Add it to ROWS in .dependency-cruiser.cjs.`);
  }
}

const inFolders = (folders) => `^src/(${folders.join('|')})/`;

const rowRules = ROWS.slice(0, -1).map((row, index) => ({
  name: 'no-import-from-a-lower-row',
  from: { path: inFolders(row) },
  to: { path: inFolders(ROWS.slice(index + 1).flat()) },
}));

const rules = [
  ...rowRules,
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
