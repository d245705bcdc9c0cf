import { Argument, Command as Parser, CommanderError, Option as ParserOption } from 'commander';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../common/product.js';
import type { SettingType } from '../config/setting-reader.js';
import type { Arguments, Command } from './command.js';
import { EXIT, UsageError } from './exit-codes.js';
import { table } from './layout.js';

const EXIT_CODES = [
  [`${EXIT.ok}`, 'Done.'],
  [`${EXIT.failed}`, 'Something failed or was refused, in whole or in part.'],
  [`${EXIT.usage}`, 'The command line is wrong. Nothing was done.'],
  [`${EXIT.unavailable}`, 'The server or a source is unavailable. Try again later.'],
  [`${EXIT.SIGINT}`, `Interrupted (${EXIT.SIGTERM} for SIGTERM, ${EXIT.SIGHUP} for SIGHUP).`],
];
const AFTER_GENERAL_HELP = `
Exit codes:
${table(EXIT_CODES, '  ')}

Settings come from the environment and from .env. For more on a command: ${PRODUCT_NAME} COMMAND --help`;

/** `help` has been shown already. */
export type Parsed = { command: Command; args: Arguments } | 'help' | 'version';

/** The first of the `commands` runs if none is named. @throws UsageError */
export function parseCommandLine(commands: readonly [Command, ...Command[]], words: readonly string[]): Parsed {
  let parsed: Parsed = 'help';
  const program = withCommonOptions(new Parser(PRODUCT_NAME))
    .description('Keeps a manga library in step with its sources. With no command, it serves.')

    .helpCommand('help [COMMAND]', "Show a command's help.")
    .addHelpText('after', AFTER_GENERAL_HELP)
    // Otherwise a key that begins with -v would be taken for an option.
    .enablePositionalOptions()
    // Its errors would repeat what was typed, which may be a key. The version is printed as a result.
    .configureOutput({
      outputError: () => undefined,
      writeOut: (text) => text.trim() !== PRODUCT_VERSION && process.stdout.write(text),
    })
    .exitOverride();
  for (const command of commands) {
    const parser = describe(program.command(command.name, { isDefault: command === commands[0] }), command, words);
    parser.action(() => void (parsed = { command, args: argumentsOf(parser, command) }));
  }

  const position = words.findIndex((word) => !word.startsWith('-'));
  const name = words[position];
  const command = name === undefined ? commands[0] : commands.find((one) => one.name === name);
  if (!command && name !== 'help') {
    throw new UsageError(`The first argument must be a command: ${commands.map((one) => one.name).join(', ')}.`);
  }
  try {
    // Switches may stand before their command.
    program.parse(name === undefined ? words : [name, ...words.toSpliced(position, 1)], { from: 'user' });
    return parsed;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return error.code === 'commander.version' ? 'version' : 'help';
    throw new UsageError(command ? explain(error, command) : 'There is no such command.');
  }
}

/** An option's value, read as a setting of that type would be. */
export function valueOf<Value>({ values }: Arguments, name: string, type: SettingType<Value>): Value | undefined {
  const text = values[name];
  if (text === undefined) return undefined;
  const { success, data } = type.safeParse(text.trim());
  if (!success) throw new UsageError(`--${name} must be ${type.description ?? 'valid'}.`);
  return data;
}

function describe(parser: Parser, { summary, details, operand, options }: Command, words: readonly string[]): Parser {
  parser.summary(summary).description([summary, details].filter(Boolean).join('\n')).allowExcessArguments();
  if (operand) {
    const synopsis = {
      one: `<${operand.name}>`,
      'one or more': `<${operand.name}...>`,
      'at most one': `[${operand.name}]`,
    };
    parser.addArgument(new Argument(synopsis[operand.count]));
  }
  for (const { name, value, help } of options) {
    const option = new ParserOption(value ? `--${name} <${value}>` : `--${name}`, help);
    const check = (text: string, earlier: unknown): string => {
      const isNextOption = text.startsWith('--') && words.includes(text);
      if (!text.trim() || isNextOption) throw new UsageError(`--${name} needs its ${value ?? ''}.`);
      if (earlier !== undefined) throw new UsageError(`--${name} is given twice.`);
      return text;
    };
    parser.addOption(value ? option.argParser(check) : option);
  }
  return withCommonOptions(parser);
}

function withCommonOptions(parser: Parser): Parser {
  return parser
    .option('--json', 'Print the result as one JSON document.')
    .version(PRODUCT_VERSION, '-v, --version', 'Show the version.')
    .helpOption('-h, --help', 'Show this text.');
}

function argumentsOf(parser: Parser, { name, operand }: Command): Arguments {
  const operands = parser.args;
  if (operands.some((one) => !one.trim())) throw new UsageError(`${name} was given an empty argument.`);
  const surplus = operand?.count === 'one or more' ? undefined : operands[operand ? 1 : 0];
  if (surplus !== undefined) throw new UsageError(`${name} does not expect "${surplus}".`);

  const args: Arguments = { operands, values: {}, switches: new Set() };
  for (const option of parser.options) {
    const value: unknown = parser.getOptionValue(option.attributeName());
    if (typeof value === 'string') args.values[option.name()] = value;
    else if (value === !option.negate) args.switches.add(option.name());
  }
  return args;
}

function explain({ code, message }: CommanderError, { name, operand, options }: Command): string {
  if (code === 'commander.missingArgument') return `${name} needs a ${operand?.name ?? ''}.`;
  const flag = /'(-[^\s=']*)/.exec(message)?.[1] ?? '';
  const option = options.find((one) => `--${one.name}` === flag);
  if (!option) return `${name} has no option ${flag}.`;
  return option.value ? `${flag} needs its ${option.value}.` : `${flag} takes no value.`;
}
