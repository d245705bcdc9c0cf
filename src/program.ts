import 'reflect-metadata';
import type { Product } from './cli/command.js';
import { runCli } from './cli/run-cli.js';
import { codeOf } from './common/text/text.js';
import type { Additions } from './runtime/additions.js';

/** Runs the command line of this process. With no command it serves, and returns once the server listens. */
export async function main(additions: Additions = {}): Promise<void> {
  const product: Product = {
    additions,
    serve: async (settings, options) => (await import('./serve.js')).serve(settings, options),
    entities: async () => [...(await import('./entities.js')).ENTITIES, ...(additions.entities ?? [])],
  };
  const streams = [process.stdout, process.stderr];
  for (const stream of streams) {
    // A reader that leaves early, as `head` does, or a terminal that closes, must not cut the work short.
    stream.on('error', (error) => {
      if (!['EPIPE', 'EIO'].includes(codeOf(error) ?? '')) throw error;
    });
  }

  const outcome = await runCli(process.argv.slice(2), product);
  if (outcome === 'serving') return;
  // Exiting drops whatever a pipe has not taken yet.
  for (const stream of streams) await new Promise((flushed) => stream.write('', flushed));
  process.exit(outcome);
}
