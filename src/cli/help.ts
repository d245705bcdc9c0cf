import { PRODUCT_NAME } from '../common/product.js';
import { type Command, COMMON_OPTIONS, type Option } from './command.js';
import { EXIT } from './exit-codes.js';
import { table } from './layout.js';

const EXIT_CODES = [
  [`${EXIT.ok}`, 'Done.'],
  [`${EXIT.failed}`, 'Something failed or was refused, in whole or in part.'],
  [`${EXIT.usage}`, 'The command line is wrong. Nothing was done.'],
  [`${EXIT.unavailable}`, 'The server or a source is unavailable. Try again later.'],
  [`${EXIT.SIGINT}`, `Interrupted (${EXIT.SIGTERM} for SIGTERM, ${EXIT.SIGHUP} for SIGHUP).`],
];

export function generalHelp(commands: readonly Command[]): string {
  const rows = commands.map((command) => [synopsisOf(command), command.summary]);
  return [
    `Usage: ${PRODUCT_NAME} [COMMAND] [OPTIONS]`,
    'Keeps a manga library in step with its sources. With no command, it serves.',
    section('Commands', rows),
    section('Options', COMMON_OPTIONS.map(describeOption)),
    section('Exit codes', EXIT_CODES),
    `Settings come from the environment and from .env. For more on a command: ${PRODUCT_NAME} COMMAND --help`,
  ].join('\n\n');
}

export function commandHelp(command: Command): string {
  return [
    `Usage: ${PRODUCT_NAME} ${synopsisOf(command)} [OPTIONS]`,
    [command.summary, command.details].filter(Boolean).join('\n'),
    section('Options', [...command.options, ...COMMON_OPTIONS].map(describeOption)),
  ].join('\n\n');
}

function synopsisOf({ name, operand }: Command): string {
  if (!operand) return name;
  if (operand.count === 'at most one') return `${name} [${operand.name}]`;
  return `${name} ${operand.name}${operand.count === 'one' ? '' : '...'}`;
}

function describeOption({ name, value, help }: Option): string[] {
  return [value ? `--${name} ${value}` : `--${name}`, help];
}

function section(heading: string, rows: string[][]): string {
  return `${heading}:\n${table(rows, '  ')}`;
}
