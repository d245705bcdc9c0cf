import { foldText } from '../../../common/numbers/fold-text.js';
import type { Field, FieldRule } from '../profiles/profile.js';
import { type HtmlPage, isElement, type PageNode } from './html-page.js';
import { collapse, ownTextOf, textOf } from './node-text.js';

/** Reads an element whose rule names no attribute. */
type ValueReader = (node: PageNode) => string | undefined;

interface FieldOptions {
  within?: PageNode;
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

/** An anchor without an address still counts, so that the next one, perhaps a download link, is not taken for it. */
export function hrefOf(node: PageNode): string | undefined {
  return isElement(node) ? node.attribs.href?.trim() || '#' : undefined;
}

function rulesOf(field: Field | undefined): FieldRule[] {
  return [field ?? []].flat().map((rule) => (typeof rule === 'string' ? { selector: rule } : rule));
}

function readRule(page: HtmlPage, rule: FieldRule, { within = page.root, read = textOf }: FieldOptions): string[] {
  const { selector, label, value } = rule;
  let nodes: PageNode[] = selector ? page.find(selector, within) : [within];
  if (label) nodes = withLabel(nodes, label);
  if (value) nodes = nodes.flatMap((node) => page.find(value, node));
  return nodes.map((node) => narrow(valueOf(node, rule, read)?.trim() ?? '', rule.pattern)).filter(Boolean);
}

function withLabel(nodes: readonly PageNode[], labels: readonly string[]): PageNode[] {
  const wanted = labels.map(foldText);
  return nodes.filter((node) => {
    const text = foldText(textOf(node));
    return wanted.some((label) => text.startsWith(label));
  });
}

function valueOf(node: PageNode, rule: FieldRule, read: ValueReader): string | undefined {
  if (rule.own_text) return collapse(ownTextOf(node));
  if (!rule.attribute) return read(node);
  return isElement(node) && Object.hasOwn(node.attribs, rule.attribute) ? node.attribs[rule.attribute] : undefined;
}

function narrow(value: string, pattern: string | undefined): string {
  if (pattern === undefined) return value;
  const match = new RegExp(pattern, 'i').exec(value);
  return (match?.[1] ?? match?.[0] ?? '').trim();
}
