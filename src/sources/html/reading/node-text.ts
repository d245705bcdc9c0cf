import { isElement, type PageNode } from './html-page.js';

const UNSEEN = new Set(['script', 'style', 'template', 'noscript']);
const STARTS_A_LINE = new Set('p div br li tr td th dt dd h1 h2 h3 h4 h5 h6 blockquote section'.split(' '));
/** More than any field keeps. */
const MAX_TEXT_LENGTH = 20_000;

/** What a reader sees, with one line for each paragraph and white space collapsed. */
export function textOf(node: PageNode): string {
  let text = '';
  const collect = (current: PageNode): void => {
    if (!('children' in current)) {
      text += characterData(current).slice(0, MAX_TEXT_LENGTH).replace(/\s+/g, ' ');
      return;
    }
    const edge = isElement(current) && STARTS_A_LINE.has(current.name) ? '\n' : '';
    text += edge;
    for (const child of current.children) {
      if (text.length > MAX_TEXT_LENGTH) break;
      if (!isElement(child) || !UNSEEN.has(child.name)) collect(child);
    }
    text += edge;
  };
  collect(node);
  return text.split('\n').map(collapse).filter(Boolean).join('\n');
}

/** The text directly inside, exactly as written. For a script, that is its code. */
export function ownTextOf(node: PageNode): string {
  return 'children' in node ? node.children.map(characterData).join(' ') : '';
}

export function collapse(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH).replace(/\s+/g, ' ').trim();
}

function characterData(node: PageNode): string {
  const TEXT_NODE = 3;
  return node.nodeType === TEXT_NODE ? node.data : '';
}
