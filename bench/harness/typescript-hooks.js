// Module hooks that let Node import the tests' simulators, which are TypeScript and not part of the build.
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { transform } from '@swc/core';
import { entryFile } from './entry.js';

const PRODUCT = '../../src/';
const SWC_OPTIONS = { swcrc: false, jsc: { target: 'es2022', parser: { syntax: 'typescript' } } };

export function resolve(specifier, context, nextResolve) {
  // What they need of the product comes from its build.
  if (specifier.startsWith(PRODUCT) && context.parentURL?.endsWith('.ts')) {
    return nextResolve(new URL(specifier.slice(PRODUCT.length), pathToFileURL(entryFile())).href, context);
  }
  const isBetweenSources = context.parentURL?.endsWith('.ts') && specifier.startsWith('.');
  return nextResolve(isBetweenSources ? specifier.replace(/\.js$/, '.ts') : specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const { code } = await transform(await readFile(new URL(url), 'utf8'), SWC_OPTIONS);
  return { format: 'module', source: code, shortCircuit: true };
}
