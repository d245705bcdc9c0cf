import robotsParser from 'robots-parser';
import { PRODUCT_NAME } from '../../../common/product.js';

export type RobotsRules = (url: URL) => boolean;

// The package declares a default export, but is itself the function.
const parseRobots = robotsParser as unknown as typeof robotsParser.default;

/** Says which URLs of `origin` its robots.txt allows to this product. */
export function readRobotsRules(origin: string, text: string): RobotsRules {
  const robots = parseRobots(`${origin}/robots.txt`, withFewAgents(text));
  return (url) => robots.isAllowed(url.href, PRODUCT_NAME) !== false;
}

/**
 * The parser copies each rule for each agent of its group, so a file with thousands of both would exhaust memory.
 * Only three agents matter: this one, any, and some other.
 */
function withFewAgents(text: string): string {
  const lines: string[] = [];
  const groupAgents = new Set<string>();
  for (const line of text.split(/[\r\n]+/)) {
    const agent = /^\s*user-agent\s*:\s*([^\s/#]*)/i.exec(line)?.[1]?.toLowerCase();
    if (agent !== undefined) {
      const kept = agent === '*' || agent === PRODUCT_NAME ? agent : 'other';
      if (!groupAgents.has(kept)) lines.push(`user-agent: ${kept}`);
      groupAgents.add(kept);
    } else if (/^\s*(?:(?:dis)?allow|crawl-delay)\s*:/i.test(line)) {
      groupAgents.clear();
      lines.push(line);
    }
  }
  return lines.join('\n');
}
