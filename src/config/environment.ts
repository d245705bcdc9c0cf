import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
import { StartupError } from '../common/startup-error.js';
import { decodeText } from '../common/text/decode-text.js';
import { codeOf, messageOf } from '../common/text/text.js';

export type Variables = Record<string, string | undefined>;
/** @deprecated Use `Variables`. */
export type Environment = Variables;

const BLANK_OR_COMMENT = /^\s*(#|$)/;

/** The process's variables over those of a `.env` file. An empty variable is no variable, so it hides nothing. */
export function readEnvironment(file = '.env', variables: Variables = process.env): Variables {
  const given = Object.entries(variables).filter(([, value]) => value?.trim());
  return { ...readEnvFile(file), ...Object.fromEntries(given) };
}

function readEnvFile(file: string): Variables {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {};
    throw new StartupError(`${file} cannot be read: ${messageOf(error)}`, { cause: error });
  }

  // Parsed line by line, since dotenv passes over what it cannot read, and a lost setting can switch the library.
  const variables: Variables = {};
  const problems: string[] = [];
  for (const [index, line] of decodeText(bytes)
    .split(/\r\n|\r|\n/)
    .entries()) {
    if (BLANK_OR_COMMENT.test(line)) continue;
    const [setting] = Object.entries(parse(line));
    if (setting) variables[setting[0].toUpperCase()] = setting[1];
    else problems.push(`${file}, line ${index + 1}: expected NAME=value, or a comment that starts with #.`);
  }
  if (problems.length > 0) throw new StartupError(problems.join('\n'));
  return variables;
}
