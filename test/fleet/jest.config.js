// The module tests and the fleet's own, on PostgreSQL. Run them with "npm run test:fleet".
import base from '../../jest.config.js';

/** These need a browser, or are the same on either database. */
const LEFT_OUT = ['browser/', 'database/sqlite', 'sources/html-source'];

export default {
  ...base,
  rootDir: '../..',
  roots: ['<rootDir>/test'],
  testPathIgnorePatterns: LEFT_OUT.map((path) => `<rootDir>/test/${path}`),
  testTimeout: 300_000,
};
