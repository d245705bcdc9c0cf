import { availableParallelism } from 'node:os';

const typescript = {
  target: 'es2022',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
};

// Fastify's plugins require() these ES modules, which jest cannot do on Node 20.
const requiredEsModules = ['path-to-regexp', 'content-disposition', 'cookie'];

export default {
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testMatch: ['**/*.spec.ts'],
  // These need PostgreSQL, and have a configuration of their own.
  testPathIgnorePatterns: ['<rootDir>/test/fleet/'],
  testTimeout: 120_000,
  // Tests mostly wait for their servers, so no core need be left free.
  maxWorkers: Math.min(Math.max(availableParallelism(), 2), 8),
  // A worker keeps the modules of every file that it has run, and with gigabytes of them is slow to work and to exit.
  workerIdleMemoryLimit: '800MB',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^scraper-worker$': '<rootDir>/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: typescript }],
    'node_modules/.+\\.js$': ['@swc/jest', { jsc: { target: 'es2022' }, module: { type: 'commonjs' } }],
  },
  transformIgnorePatterns: [`^(?!.*/node_modules/(${requiredEsModules.join('|')})/).*/node_modules/`],
};
