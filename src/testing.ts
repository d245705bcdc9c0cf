// `scraper-worker/testing`: what every adapter of a port must pass. It needs no particular test runner.
export type { ContractTest } from './contracts/contract-test.js';
export { libraryContract, type LibraryTrial } from './contracts/library-contract.js';
export { type SimulatedReply, sourceContract, type SourceTrial } from './contracts/source-contract.js';
