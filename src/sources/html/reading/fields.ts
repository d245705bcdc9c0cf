import { foldText } from '../../../chapter-numbers/fold-text.js';
import type { Field, FieldRule } from '../profiles/profile.js';
import { type HtmlPage, isElement, type Selected } from './html-page.js';
import { JsonNode } from './json-path.js';
import { collapse, ownTextOf, textOf } from './node-text.js';
import { fillTemplate, partOfAddress } from './template.js';

/** One word with a sign that only an address has. The "Next" of a link that is switched off is none. */
const ADDRESS_IN_TEXT = /^\S*[/?]\S*$/;

/** Reads an element whose rule names no attribute. */
type ValueReader = (node: Exclude<Selected, JsonNode>) => string | undefined;

export interface FieldOptions {
  within?: Selected;
  read?: ValueReader;
}

/** The values that the field's first fruitful rule finds. They are texts, unless `read` says otherwise. */
export function readField(page: HtmlPage, field: Field | undefined, options: FieldOptions = {}): string[] {
  for (const rule of rulesOf(field)) {
    const values = readRule(page, rule, options);
    if (values.length > 0) return values;
  }
  return [];
}

/** The values that all of the field's rules find, for a caller that can tell a good one from a bad one. */
export function readEveryRule(page: HtmlPage, field: Field | undefined, options: FieldOptions = {}): string[] {
  return rulesOf(field).flatMap((rule) => readRule(page, rule, options));
}

/** The addresses that the field finds. One that leads nowhere is null. */
export function readLinks(page: HtmlPage, field: Field | undefined, within?: Selected): (URL | null)[] {
  return readField(page, field, { within, read: linkOf }).map((link) => page.resolve(link));
}

/** An anchor without an address still counts, so that the next one, perhaps a download link, is not taken for it. */
export const linkOf: ValueReader = (node) => {
  if (!isElement(node)) return undefined;
  const href = node.attribs.href?.trim();
  return href || (node.name !== 'a' && ADDRESS_IN_TEXT.exec(textOf(node))?.[0]) || '#';
};

export function rulesOf(field: Field | undefined): FieldRule[] {
  return [field ?? []].flat().map((rule) => (typeof rule === 'string' ? { selector: rule } : rule));
}

function readRule(page: HtmlPage, rule: FieldRule, { within = page.root, read = textOf }: FieldOptions): string[] {
  const { selector, label, value, from, pattern, template } = rule;
  if (from === 'url') return shape(page, page.address.href, rule, within);
  // A template alone needs nothing of the element at hand.
  if (template !== undefined && !(selector ?? rule.attribute ?? pattern)) return fill(page, template, within, []);

  let nodes = selector ? page.select(selector, within) : [within];
  if (label) nodes = withLabel(nodes, label);
  if (value) nodes = nodes.flatMap((node) => page.select(value, node));
  // A pattern or template is for making an address out of other text.
  const reader = (pattern ?? template) && read === linkOf ? hrefOrText : read;
  return nodes.flatMap((node) => shape(page, valueOf(node, rule, reader)?.trim() ?? '', rule, within));
}

const hrefOrText: ValueReader = (node) => (isElement(node) && node.attribs.href) || textOf(node);

function withLabel(nodes: readonly Selected[], labels: readonly string[]): Selected[] {
  const wanted = labels.map(foldText);
  return nodes.filter((node) => {
    const text = foldText(valueOf(node, {}, textOf) ?? '');
    return wanted.some((label) => text.startsWith(label));
  });
}

function valueOf(node: Selected, rule: FieldRule, read: ValueReader): string | undefined {
  if (node instanceof JsonNode) return node.text;
  if (rule.own_text) return collapse(ownTextOf(node));
  if (!rule.attribute) return read(node);
  return isElement(node) && Object.hasOwn(node.attribs, rule.attribute) ? node.attribs[rule.attribute] : undefined;
}

/** Applies the rule's pattern, and then its template. Gives one value or none. */
function shape(page: HtmlPage, text: string, { pattern, template }: FieldRule, within: Selected): string[] {
  const groups = pattern === undefined ? [text] : [...(new RegExp(pattern, 'i').exec(text) ?? [])];
  const value = (groups[1] ?? groups[0] ?? '').trim();
  if (!value) return [];
  return template === undefined ? [value] : fill(page, template, within, groups);
}

function fill(page: HtmlPage, template: string, within: Selected, groups: readonly (string | undefined)[]): string[] {
  const filled = fillTemplate(template, (name) => {
    if (name.startsWith('$')) return readRule(page, { selector: name }, { within })[0];
    if (name === 'value') return groups[1] ?? groups[0];
    return /^\d$/.test(name) ? groups[Number(name)] : partOfAddress(page.address, name);
  });
  return filled ? [filled] : [];
}
