const FIELDS = ['series', 'number', 'volume', 'title', 'group'] as const;
export type Field = (typeof FIELDS)[number];

const TOKEN = /(\{[^{}]*\}|[{}()[\]])/;
const FIELD = /^\{(\w+)(?::(0{1,7}))?\}$/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']' };
/** As in 第{volume}巻. */
const UNIT = /^\p{L}+(?= )/u;
const SEPARATORS = /^[ _.,\-–—]+/;

/** Its message completes the sentence "The template cannot be used:". */
export class TemplateError extends Error {}

/** `lead` is the text before a part, which goes when the part is empty. */
type Part = { lead: string } & ({ field: Field; unit: string } | { opener: string; inside: Sequence });

interface Sequence {
  parts: Part[];
  tail: string;
}

/** The pattern of a file's name, such as `{series} c{number:000} [{group}]`. */
export class Template {
  /** How many digits each field that it has is padded to. */
  private readonly widths = new Map<Field, number>();
  private readonly sequence: Sequence;

  /** @throws TemplateError */
  constructor(readonly text: string) {
    this.sequence = this.parse(text.split(TOKEN).filter(Boolean));
  }

  /** In the order in which they stand. */
  get fields(): Field[] {
    return [...this.widths.keys()];
  }

  pad(field: Field, number: number): string {
    return String(number).replace(/^\d+/, (whole) => whole.padStart(this.widths.get(field) ?? 0, '0'));
  }

  fill(values: Record<Field, string>): string {
    return fill(this.sequence, values) ?? '';
  }

  /** Takes tokens up to `closer`, or to the end. */
  private parse(tokens: string[], closer?: string): Sequence {
    const parts: Part[] = [];
    let lead = '';
    for (let token = tokens.shift(); token !== closer; token = tokens.shift()) {
      if (token === undefined) throw new TemplateError(`a ${closer ?? ''} is missing.`);
      if (/^[{})\]]$/.test(token)) throw new TemplateError(`a ${token} has no partner.`);
      if (!TOKEN.test(token)) {
        lead = withoutUnit(token, parts.at(-1));
        continue;
      }
      const inside = CLOSERS[token] && this.parse(tokens, CLOSERS[token]);
      parts.push(inside ? { lead, opener: token, inside } : { lead, field: this.readField(token), unit: '' });
      lead = '';
    }
    return { parts, tail: lead };
  }

  private readField(token: string): Field {
    const [, name, zeros = ''] = FIELD.exec(token) ?? [];
    const field = FIELDS.find((known) => known === name?.toLowerCase());
    if (!field || (zeros && field !== 'number' && field !== 'volume')) {
      const known = FIELDS.map((one) => `{${one}}`).join(', ');
      throw new TemplateError(`${token} is none of ${known}. A number or volume is padded as in {number:000}.`);
    }
    if (this.widths.has(field)) throw new TemplateError(`it has {${field}} twice.`);
    this.widths.set(field, zeros.length);
    return field;
  }
}

/** Hands a word that clings to the field before it over to that field. */
function withoutUnit(text: string, before: Part | undefined): string {
  if (!before || !('field' in before)) return text;
  before.unit = UNIT.exec(text)?.[0] ?? '';
  return text.slice(before.unit.length);
}

/** Null if it has parts, and all are empty. */
function fill({ parts, tail }: Sequence, values: Record<Field, string>): string | null {
  const texts = parts.map((part) => {
    if ('field' in part) return values[part.field] && part.lead + values[part.field] + part.unit;
    const inside = fill(part.inside, values);
    return inside === null ? '' : `${part.lead}${part.opener}${inside}${CLOSERS[part.opener] ?? ''}`;
  });
  const text = texts.join('');
  if (parts.length > 0 && text === '') return null;
  return (texts[0] === '' ? text.replace(SEPARATORS, '') : text) + tail;
}
