import { createReadStream } from 'node:fs';
import { IMPORT_BYTES } from '../../common/size-limits.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import type { ImportOutcome, RowResult } from '../../manga/dto/outcomes.js';
import type { Invocation, Outcome } from '../command.js';
import { CommandError, EXIT, UsageError } from '../exit-codes.js';
import { counted, printable } from '../layout.js';
import { findServer } from './find-server.js';
import { RefusedError } from './server-client.js';

const ROWS_SHOWN = 50;
const NOT_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
];

export async function run(invocation: Invocation): Promise<Outcome> {
  const [path = ''] = invocation.operands;
  const isDryRun = invocation.switches.has('dry-run');
  const { mode = 'add' } = invocation.values;
  if (mode !== 'add' && mode !== 'update') throw new UsageError('--mode must be add or update.');
  const server = await findServer(invocation);
  const file = await readBytes(path);
  const outcome = await server
    .postFile<ImportOutcome>('/manga/import', { mode, dry_run: String(isDryRun) }, file)
    .catch((error: unknown) => {
      throw isDryRun ? error : explainCutOff(error);
    });
  invocation.output.result({ dry_run: isDryRun, ...outcome }, describe(outcome, mode, isDryRun));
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

/** Rows are stored as they are read, so an import that gets no answer may have done part of its work. */
function explainCutOff(error: unknown): unknown {
  if (!(error instanceof CommandError) || error instanceof RefusedError) return error;
  const wasSent = error.exitCode === EXIT.unavailable && !NOT_CONNECTED.includes(codeOf(error.cause) ?? '');
  if (!wasSent) return error;
  const message = 'The import was cut off, and some of its rows may have been imported. It is safe to run it again.';
  return new CommandError(message, error.exitCode, { cause: error });
}

function describe(outcome: ImportOutcome, mode: string, isDryRun: boolean): string {
  const { created, updated, requeued, skipped, invalid, unapplied, results, notes } = outcome;
  const changed = results.filter(({ status }) => status === 'updated');
  const problems = results.filter(({ status }) => status === 'invalid');
  const lines = [
    ...changed.slice(0, ROWS_SHOWN).flatMap(describeChange),
    ...(updated > ROWS_SHOWN ? [`--json lists all ${updated} changed rows.`] : []),
    ...problems.slice(0, ROWS_SHOWN).map(({ line, reason = '' }) => `Line ${line ?? '?'}: ${reason}`),
    ...(invalid > ROWS_SHOWN ? [`--json lists all ${invalid} invalid rows.`] : []),
    ...notes,
  ];
  const registered = mode === 'update' ? `${updated} updated` : `${requeued} scanned again`;
  lines.push(`${created} added, ${registered}, ${skipped} skipped, ${invalid} invalid.`);
  if (unapplied > 0) {
    lines.push(`The edits in ${counted(unapplied, 'row')} were not applied. --mode update applies them.`);
  }
  if (isDryRun) lines.push('This was a dry run: nothing was changed.');
  return lines.map(printable).join('\n');
}

function describeChange({ line, series_title: title = '', before = {}, after = {}, reason }: RowResult): string[] {
  const old = new Map<string, unknown>(Object.entries(before));
  const changes = Object.entries(after).map(
    ([field, value]) => `  ${field}: ${JSON.stringify(old.get(field))} → ${JSON.stringify(value)}`,
  );
  return [`Line ${line ?? '?'}: ${title}`, ...changes, ...(reason ? [`  ${reason}`] : [])];
}
