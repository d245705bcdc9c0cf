// The module tests and the fleet's own, on PostgreSQL. Run them with "npm run test:fleet".
import base from '../../jest.config.js';

/** These need a browser, are about SQLite or a single process, or use no database. */
const LEFT_OUT = [
  'browser/',
  'cli/(backup|demo|doctor|sync|usage)',
  'contracts/releases',
  'database/sqlite',
  'maintenance/backups',
  'package',
  'tables',
  'sources/html-source',
];

export default {
  ...base,
  rootDir: '../..',
  roots: ['<rootDir>/test'],
  testPathIgnorePatterns: LEFT_OUT.map((path) => `<rootDir>/test/${path}`),
  testTimeout: 300_000,
};
