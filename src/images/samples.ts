import { inPackage } from '../common/product.js';

export const SAMPLE_PAGES = 4;

/** Small images of our own, for the demo and the contract suites. Pages count from 1. */
export function samplePagePath(page: number): string {
  return inPackage(`assets/page-${page}.jpg`);
}

export function sampleCoverPath(slug: string): string {
  return inPackage(`assets/${slug}.jpg`);
}
