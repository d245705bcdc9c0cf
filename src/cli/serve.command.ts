import { readEnvironment } from '../config/environment.js';
import { Settings } from '../config/settings.js';
import type { Invocation, Outcome } from './command.js';

export async function run({ product, output }: Invocation): Promise<Outcome> {
  await product.serve(Settings.from(readEnvironment()), { greets: !output.isJson, additions: product.additions });
  return 'serving';
}
