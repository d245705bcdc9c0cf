import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { SettingType } from '../config/setting-reader.js';
import { type Arguments, type Command, COMMON_OPTIONS, type Option } from './command.js';
import { UsageError } from './exit-codes.js';

const SHORT_FORMS: Partial<Record<string, string>> = { h: 'help', v: 'version' };

/** Not in strict mode, whose messages advise on `--` where a person has only mistyped an option. */
export function parseArguments(command: Command, args: string[]): Arguments {
  const known = [...command.options, ...COMMON_OPTIONS];
  const { tokens } = parseArgs({ args, options: configOf(known), strict: false, tokens: true });
  const parsed: Arguments = { operands: [], values: {}, switches: new Set() };
  for (const token of tokens) {
    if (token.kind === 'positional') parsed.operands.push(token.value);
    if (token.kind !== 'option') continue;
    const option = known.find(({ name }) => name === (SHORT_FORMS[token.name] ?? token.name));
    if (!option) throw new UsageError(`${command.name} has no option ${token.rawName}.`);
    if (option.value) {
      const isNextOption = !token.inlineValue && token.value?.startsWith('--');
      if (!token.value?.trim() || isNextOption) throw new UsageError(`--${option.name} needs its ${option.value}.`);
      if (option.name in parsed.values) throw new UsageError(`--${option.name} is given twice.`);
      parsed.values[option.name] = token.value;
    } else {
      if (token.value !== undefined) throw new UsageError(`--${option.name} takes no value.`);
      parsed.switches.add(option.name);
    }
  }
  return parsed;
}

export function assertOperandsFit({ name, operand }: Command, operands: readonly string[]): void {
  if (operand && operand.count !== 'at most one' && operands.length === 0) {
    throw new UsageError(`${name} needs a ${operand.name}.`);
  }
  if (operands.some((one) => !one.trim())) throw new UsageError(`${name} was given an empty argument.`);
  const surplus = operands[operand ? 1 : 0];
  if (surplus !== undefined && operand?.count !== 'one or more') {
    throw new UsageError(`${name} does not expect "${surplus}".`);
  }
}

/** An option's value, read as a setting of that type would be. */
export function valueOf<Value>({ values }: Arguments, name: string, type: SettingType<Value>): Value | undefined {
  const text = values[name];
  if (text === undefined) return undefined;
  const value = type.parse(text.trim());
  if (value === undefined) throw new UsageError(`--${name} must be ${type.accepts}.`);
  return value;
}

function configOf(options: readonly Option[]): ParseArgsConfig['options'] {
  return Object.fromEntries(options.map(({ name, value }) => [name, { type: value ? 'string' : 'boolean' }]));
}
