import JSON5 from 'json5';
import type { ScriptSource } from '../profiles/profile.js';
import type { HtmlPage } from './html-page.js';
import { ownTextOf } from './node-text.js';

/** Far above the JSON of the longest chapter on several mirrors. */
const MAX_JSON_LENGTH = 4 * 1024 * 1024;
/** The marker may also occur in code, before the call that has the data. */
const MAX_TRIES_PER_SCRIPT = 10;

/** The first list or object that the source points at, written as JSON or plain JavaScript. No script is ever run. */
export function readScriptJson(page: HtmlPage, { selector = 'script', after = '' }: ScriptSource): unknown {
  for (const script of page.find(selector)) {
    const code = ownTextOf(script);
    let position = code.indexOf(after);
    for (let tries = 0; position >= 0 && tries < (after ? MAX_TRIES_PER_SCRIPT : 1); tries++) {
      const start = position + after.length;
      const data = parseLeadingJson(code.slice(start, start + MAX_JSON_LENGTH).replace(/^[\s:=]+/, ''));
      if (data !== undefined) return data;
      position = code.indexOf(after, start);
    }
  }
  return undefined;
}

function parseLeadingJson(code: string): unknown {
  if (!/^[[{]/.test(code)) return undefined;
  try {
    // The parser prints a warning for each of these two line separators.
    return JSON5.parse(code.slice(0, endOfBrackets(code)).replace(/[\u2028\u2029]/g, ' '));
  } catch {
    return undefined;
  }
}

/** Where the opening bracket is closed. Brackets inside strings do not count. */
function endOfBrackets(code: string): number {
  let depth = 0;
  let openQuote: string | null = null;
  for (let index = 0; index < code.length; index++) {
    const character = code.charAt(index);
    if (character === '\\') index++;
    else if (openQuote) openQuote = character === openQuote ? null : openQuote;
    else if (`"'`.includes(character)) openQuote = character;
    else if ('[{'.includes(character)) depth++;
    else if (']}'.includes(character) && --depth === 0) return index + 1;
  }
  return 0;
}
