import { resolve } from 'node:path';
import { CronTime } from 'cron';
import { LANGUAGE_CODE, normaliseLanguage } from '../common/language.js';
import { StartupError } from '../common/startup-error.js';
import { parseHttpUrl } from '../common/urls.js';
import type { Environment } from './environment.js';

/** The longest span that a Node timer can wait. */
const MAX_INTEGER = 2 ** 31 - 1;
const FLAGS = new Map([
  ...['true', '1', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', '0', 'no', 'off'].map((word) => [word, false] as const),
]);

/** What a setting accepts, in words, and how to read it. `parse` gives undefined for a bad value. */
export interface SettingType<Value> {
  accepts: string;
  parse(text: string): Value | undefined;
}

export function integer(min: number, max = MAX_INTEGER): SettingType<number> {
  return {
    accepts: `a whole number from ${min} to ${max}`,
    parse: (text) => (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
  };
}

export function decimal(min: number, max: number): SettingType<number> {
  return {
    accepts: `a number from ${min} to ${max}`,
    parse: (text) => (Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
  };
}

export function oneOf<Word extends string>(words: readonly Word[]): SettingType<Word> {
  return { accepts: `one of ${words.join(', ')}`, parse: (text) => words.find((word) => word === text.toLowerCase()) };
}

export function listOf<Value>(item: SettingType<Value>): SettingType<Value[]> {
  return {
    accepts: `${item.accepts}, or several with commas between`,
    parse(text) {
      const parts = text.split(',').map((part) => part.trim());
      const values = parts.filter(Boolean).map((part) => item.parse(part));
      return values.every((value) => value !== undefined) ? [...new Set(values)] : undefined;
    },
  };
}

export const language: SettingType<string> = {
  accepts: 'a language code such as en or pt-br',
  parse: (text) => LANGUAGE_CODE.exec(normaliseLanguage(text))?.[0],
};

export const flag: SettingType<boolean> = {
  accepts: 'true/false, 1/0, yes/no or on/off',
  parse: (text) => FLAGS.get(text.toLowerCase()),
};
export const anyText: SettingType<string> = { accepts: 'text', parse: (text) => text };
export const path: SettingType<string> = { accepts: 'a path', parse: (text) => resolve(text) };
export const url: SettingType<string> = {
  accepts: 'an http:// or https:// URL',
  parse: (text) => (/^https?:\/\//i.test(text) ? parseHttpUrl(text)?.href : undefined),
};
export const key: SettingType<string> = {
  accepts: 'a key of printable ASCII characters',
  parse: (text) => (/^[ -~]+$/.test(text) ? text : undefined),
};

export const cron: SettingType<string> = {
  accepts: 'a cron expression of five or six fields that names a time that comes, or off',
  parse(text) {
    if (text.toLowerCase() === 'off') return 'off';
    try {
      new CronTime(text).sendAt();
      return text;
    } catch {
      return undefined;
    }
  },
};

/** Reads settings and gathers every problem, so that one failed start shows them all. */
export class SettingReader {
  private readonly problems: string[] = [];

  constructor(private readonly environment: Environment) {}

  isSet(name: string): boolean {
    return this.textOf(name) !== undefined;
  }

  textOf(name: string): string | undefined {
    return this.environment[name]?.trim() || undefined;
  }

  optional<Value>(name: string, type: SettingType<Value>): Value | undefined {
    const text = this.textOf(name);
    if (!text) return undefined;
    const value = type.parse(text);
    // The value is not repeated: it may be a key.
    if (value === undefined) this.complain(`${name} must be ${type.accepts}.`);
    return value;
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
