import { createReadStream } from 'node:fs';
import { IMPORT_BYTES } from '../../common/size-limits.js';
import { messageOf } from '../../common/text/text.js';
import type { BulkOutcome } from '../../manga/dto/outcomes.js';
import type { Invocation, Outcome } from '../command.js';
import { CommandError, EXIT } from '../exit-codes.js';
import { printable } from '../layout.js';
import { findServer } from './find-server.js';

const PROBLEMS_SHOWN = 50;

export async function run(invocation: Invocation): Promise<Outcome> {
  const [path = ''] = invocation.operands;
  const isDryRun = invocation.switches.has('dry-run');
  const server = await findServer(invocation);
  const file = await readBytes(path);
  const outcome = await server.postFile<BulkOutcome>('/manga/import', { dry_run: String(isDryRun) }, file);
  invocation.output.result({ dry_run: isDryRun, ...outcome }, describe(outcome, isDryRun));
  return outcome.invalid > 0 ? EXIT.failed : EXIT.ok;
}

/** Bytes, since the server works the encoding out. */
async function readBytes(path: string): Promise<Buffer> {
  const name = path === '-' ? 'Standard input' : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream: AsyncIterable<Buffer> = path === '-' ? process.stdin : createReadStream(path);
    for await (const chunk of stream) {
      size += chunk.length;
      // Past its limit, the server hangs up before its answer can be read.
      if (size > IMPORT_BYTES.max) throw new Error(`it is over ${IMPORT_BYTES.description}. Import it in parts.`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CommandError(`${name} cannot be imported: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}

function describe({ created, skipped, requeued, invalid, results }: BulkOutcome, isDryRun: boolean): string {
  const problems = results.filter(({ status }) => status === 'invalid').slice(0, PROBLEMS_SHOWN);
  const lines = problems.map(({ line, reason = '' }) => `Line ${line ?? '?'}: ${printable(reason)}`);
  if (invalid > PROBLEMS_SHOWN) lines.push(`--json lists all ${invalid} invalid rows.`);
  lines.push(`${created} added, ${requeued} scanned again, ${skipped} skipped, ${invalid} invalid.`);
  if (isDryRun) lines.push('This was a dry run: nothing was changed.');
  return lines.join('\n');
}
