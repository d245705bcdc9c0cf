import { PRODUCT_NAME, PRODUCT_VERSION } from '../common/product.js';
import { StartupError } from '../common/startup-error.js';
import { messageOf } from '../common/text/text.js';
import type { Command, Outcome, Product } from './command.js';
import { COMMANDS, SERVE } from './commands.js';
import { CommandError, EXIT, type ExitCode, UsageError } from './exit-codes.js';
import { commandHelp, generalHelp } from './help.js';
import { Output } from './output.js';
import { assertOperandsFit, parseArguments } from './parse-arguments.js';

/** Runs one command line. It never throws: a failure is printed, and becomes the exit code. */
export async function runCli(args: readonly string[], product: Product): Promise<Outcome> {
  const output = new Output(args.includes('--json'));
  let named: Command | undefined;
  try {
    const words = args[0] === 'help' ? [...args.slice(1), '--help'] : args;
    const position = words.findIndex((word) => !word.startsWith('-'));
    named = findCommand(words[position]);
    const command = named ?? SERVE;
    const rest = words.filter((_, index) => index !== position);
    const parsed = parseArguments(command, rest);

    if (parsed.switches.has('help')) {
      console.log(named ? commandHelp(named) : generalHelp(COMMANDS));
      return EXIT.ok;
    }
    if (parsed.switches.has('version')) {
      output.result({ version: PRODUCT_VERSION }, PRODUCT_VERSION);
      return EXIT.ok;
    }
    assertOperandsFit(command, parsed.operands);
    const implementation = await command.load();
    return await implementation.run({ ...parsed, output, product });
  } catch (error) {
    return report(error, output, named);
  }
}

function findCommand(word: string | undefined): Command | undefined {
  if (word === undefined) return undefined;
  const command = COMMANDS.find(({ name }) => name === word);
  if (command) return command;
  // The word is not repeated: it may be the key, after an option that stands before its command.
  throw new UsageError(`The first argument must be a command: ${COMMANDS.map(({ name }) => name).join(', ')}.`);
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
