import base from '../../jest.config.js';

// The files end in .browser.ts, which keeps them out of `npm test`.
export default {
  ...base,
  rootDir: '../..',
  roots: ['<rootDir>/test/browser'],
  testMatch: ['**/*.browser.ts'],
  testTimeout: 120_000,
  // Each worker runs a browser and a server.
  maxWorkers: '50%',
};
