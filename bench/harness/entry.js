import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { inProject } from '../../scripts/lib/project.js';

/** The built program's main.js. */
export function entryFile() {
  const entry = resolve(process.env.PRODUCT_ENTRY || inProject('dist', 'src', 'main.js'));
  if (!existsSync(entry)) throw new Error(`${entry} is missing. Run "npm run build", or set PRODUCT_ENTRY.`);
  return entry;
}
