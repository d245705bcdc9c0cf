import { PRODUCT_NAME, PRODUCT_VERSION } from '../common/product.js';
import { StartupError } from '../common/startup-error.js';
import { messageOf } from '../common/text/text.js';
import type { Command, Outcome, Product } from './command.js';
import { COMMANDS } from './commands.js';
import { CommandError, EXIT, type ExitCode, UsageError } from './exit-codes.js';
import { Output } from './output.js';
import { parseCommandLine } from './parse-arguments.js';

/** Runs one command line. It never throws: a failure is printed, and becomes the exit code. */
export async function runCli(args: readonly string[], product: Product): Promise<Outcome> {
  const output = new Output(args.includes('--json'));
  try {
    const parsed = parseCommandLine(COMMANDS, args);
    if (parsed === 'version') output.result({ version: PRODUCT_VERSION }, PRODUCT_VERSION);
    if (typeof parsed === 'string') return EXIT.ok;
    const implementation = await parsed.command.load();
    return await implementation.run({ ...parsed.args, output, product });
  } catch (error) {
    return report(
      error,
      output,
      COMMANDS.find(({ name }) => args.includes(name)),
    );
  }
}

function report(error: unknown, output: Output, command?: Command): ExitCode {
  if (error instanceof CommandError || error instanceof StartupError) {
    output.error(error.message);
  } else {
    console.error(error);
    output.result({ error: messageOf(error) }, '');
  }
  if (error instanceof UsageError) console.error(`See: ${PRODUCT_NAME} ${command ? `${command.name} ` : ''}--help`);
  return error instanceof CommandError ? error.exitCode : EXIT.failed;
}
