// Module hooks that let Node import the tests' simulators, which are TypeScript and not part of the build.
import { readFile } from 'node:fs/promises';
import { transform } from '@swc/core';

const SWC_OPTIONS = { swcrc: false, jsc: { target: 'es2022', parser: { syntax: 'typescript' } } };

export function resolve(specifier, context, nextResolve) {
  const isBetweenSources = context.parentURL?.endsWith('.ts') && specifier.startsWith('.');
  return nextResolve(isBetweenSources ? specifier.replace(/\.js$/, '.ts') : specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const { code } = await transform(await readFile(new URL(url), 'utf8'), SWC_OPTIONS);
  return { format: 'module', source: code, shortCircuit: true };
}
