import { type Document, isPair, LineCounter, parseDocument, visit } from 'yaml';
import { decodeText } from '../../../common/text/decode-text.js';
import { messageOf } from '../../../common/text/text.js';
import { profileSchema } from './profile-schema.js';
import type { Profile } from './profile.js';
import { describeIssues } from './schema-problems.js';
import { SHIPPED_PROFILES } from './shipped-profiles.js';

type Fields = Record<string, unknown>;

const INHERITED_SECTIONS = ['series', 'chapters', 'pages', 'latest', 'search'] as const;
const MAX_PROBLEMS_SHOWN = 5;

export class BadProfileError extends Error {}

/**
 * Reads a profile file, in YAML or JSON.
 * @throws BadProfileError that names the field or line.
 */
export function parseProfile(bytes: Buffer, defaultName: string): Profile {
  const written = readYaml(tidy(decodeText(bytes)));
  if (!isFields(written)) throw new BadProfileError('It must hold one profile: a set of fields such as "series".');
  const { success, data, error } = profileSchema.safeParse(
    { name: defaultName, ...withInherited(written) },
    { reportInput: true },
  );
  if (success) return data;
  throw new BadProfileError(describeIssues(error.issues).slice(0, MAX_PROBLEMS_SHOWN).join(' '));
}

/** Allows for any line ending, the no-break spaces of text copied from a web page, and `//` comment lines in JSON. */
function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^[ \t]*\/\/.*/gm, '');
}

/** JSON is YAML too, and this parser gives the line of a mistake. */
function readYaml(text: string): unknown {
  try {
    const lines = new LineCounter();
    const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' });
    const [error] = document.errors;
    const mistake = error ? { offset: error.pos[0], message: error.message } : findCutSelector(document);
    if (!mistake) return document.toJS();
    throw new Error(`Line ${lines.linePos(mistake.offset).line}: ${mistake.message}.`);
  } catch (cause) {
    throw new BadProfileError(messageOf(cause), { cause });
  }
}

/** To YAML, `row: div #list li` is `div` and a comment, which would quietly match far too much. */
function findCutSelector(document: Document): { offset: number; message: string } | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(_key, { type, value, comment, range }, ancestors) {
      const isInSection = ancestors.filter(isPair).length > 1;
      const isUnquotedText = type === 'PLAIN' && typeof value === 'string';
      if (isInSection && isUnquotedText && /^[\w-]/.test(comment ?? '')) offset ??= range?.[0];
    },
  });
  if (offset === undefined) return undefined;
  return { offset, message: 'put quotes round a selector that has a #, or a space after the # of a comment' };
}

/** `recognise` is not inherited, or a profile for one site would take over every site of its theme. */
function withInherited({ extends: baseName, ...own }: Fields): Fields {
  if (baseName === undefined) return own;
  const wanted = typeof baseName === 'string' ? baseName.trim().toLowerCase() : null;
  const base = SHIPPED_PROFILES.find(({ name }) => name === wanted);
  if (!base) {
    throw new BadProfileError(`extends must be one of ${SHIPPED_PROFILES.map(({ name }) => name).join(', ')}.`);
  }

  const merged = { ...own };
  for (const section of INHERITED_SECTIONS) {
    const changes = own[section] ?? {};
    if (section === 'latest' && changes === false) delete merged.latest;
    if (section === 'search' && changes === false) delete merged.search;
    if (!isFields(changes) || !(section in base || section in own)) continue;
    // The theme's page boxes say nothing about images that are found elsewhere.
    const outdated = section === 'pages' && 'images' in changes && { boxes: false };
    const fields = Object.entries<unknown>({ ...base[section], ...outdated, ...changes });
    merged[section] = Object.fromEntries(fields.filter(([, value]) => value !== false));
  }
  return merged;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
