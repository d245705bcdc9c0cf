import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { CronTime } from 'cron';
import { z } from 'zod';
import { LANGUAGE_CODE, normaliseLanguage } from '../common/language.js';
import { StartupError } from '../common/startup-error.js';
import { parseHttpUrl } from '../common/urls.js';
import type { Variables } from './environment.js';

/** The longest span that a Node timer can wait. */
const MAX_INTEGER = 2 ** 31 - 1;

/** Reads a variable's text. Its description completes the sentence "<name> must be". */
export type SettingType<Value> = z.ZodType<Value, string>;

/** For a value that some other function reads. `read` gives null or undefined for a bad one. */
export function readBy<Value>(
  description: string,
  read: (text: string) => Value | null | undefined,
): SettingType<Value> {
  return z
    .string()
    .transform((text, { issues }) => {
      const value = read(text);
      if (value === null || value === undefined) issues.push({ code: 'custom', input: text });
      return value ?? z.NEVER;
    })
    .describe(description);
}

export function integer(min: number, max = MAX_INTEGER): SettingType<number> {
  return z
    .string()
    .regex(/^\d+$/)
    .pipe(z.coerce.number<string>().min(min).max(max))
    .describe(`a whole number from ${min} to ${max}`);
}

export function decimal(min: number, max: number): SettingType<number> {
  return z.coerce.number<string>().min(min).max(max).describe(`a number from ${min} to ${max}`);
}

export function oneOf<Word extends string>(words: readonly Word[]): SettingType<Word> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words))
    .describe(`one of ${words.join(', ')}`);
}

export function listOf<Value>(item: SettingType<Value>): SettingType<Value[]> {
  return z
    .string()
    .transform((text) => text.split(/\s*,\s*/).filter(Boolean))
    .pipe(z.array(item))
    .transform((values) => [...new Set(values)])
    .describe(`${item.description ?? ''}, or several with commas between`);
}

export const language = z
  .string()
  .overwrite(normaliseLanguage)
  .regex(LANGUAGE_CODE)
  .describe('a language code such as en or pt-br');
export const flag = z
  .stringbool({ truthy: ['true', '1', 'yes', 'on'], falsy: ['false', '0', 'no', 'off'] })
  .describe('true/false, 1/0, yes/no or on/off');
export const anyText = z.string().describe('text');
export const path = z
  .string()
  // No shell has expanded a ~ that comes from .env.
  .overwrite((text) => resolve(text.replace(/^~(?=$|[/\\])/, homedir)))
  .describe('a path');
export const url = readBy('an http:// or https:// URL', (text) =>
  /^https?:\/\//i.test(text) ? parseHttpUrl(text)?.href : null,
);
export const key = z
  .string()
  .regex(/^[ -~]+$/)
  .describe('a key of printable ASCII characters');

export const cron = readBy('a cron expression of five or six fields that names a time that comes, or off', (text) => {
  if (text.toLowerCase() === 'off') return 'off';
  try {
    new CronTime(text).sendAt();
    return text;
  } catch {
    return null;
  }
});

/** Reads settings and gathers every problem, so that one failed start shows them all. */
export class SettingReader {
  private readonly problems: string[] = [];

  constructor(private readonly environment: Variables) {}

  isSet(name: string): boolean {
    return this.textOf(name) !== undefined;
  }

  textOf(name: string): string | undefined {
    return this.environment[name]?.trim() || undefined;
  }

  optional<Value>(name: string, type: SettingType<Value>): Value | undefined {
    const text = this.textOf(name);
    if (!text) return undefined;
    const { success, data } = type.safeParse(text);
    // The value is not repeated: it may be a key.
    if (!success) this.complain(`${name} must be ${type.description ?? 'valid'}.`);
    return data;
  }

  get<Value>(name: string, type: SettingType<Value>, fallback: Value): Value {
    return this.optional(name, type) ?? fallback;
  }

  /** Settings that only work together: all of them or none. */
  together(names: readonly string[], purpose: string): void {
    const [given, missing] = [names.filter((name) => this.isSet(name)), names.filter((name) => !this.isSet(name))];
    if (given.length === 0 || missing.length === 0) return;
    this.complain(`${missing.join(' and ')} must be set along with ${given.join(' and ')}, ${purpose}.`);
  }

  complain(problem: string): void {
    this.problems.push(problem);
  }

  /** @throws StartupError with one line for each bad setting. */
  finish(): void {
    if (this.problems.length > 0) throw new StartupError(this.problems.join('\n'));
  }
}
