// Loaded into a server before its own code, so that it keeps no history. The product has no such switch.
import { pathToFileURL } from 'node:url';

const ofProduct = (path) => import(new URL(path, pathToFileURL(process.argv[1])).href);
const { History } = await ofProduct('history/history.js');
const { ChapterSteps } = await ofProduct('history/chapter-steps.js');

for (const [type, method] of [
  [History, 'record'],
  [History, 'store'],
  [ChapterSteps, 'note'],
]) {
  if (!type.prototype[method]) throw new Error(`${type.name} has no method ${method} to leave out.`);
  type.prototype[method] = () => Promise.resolve();
}
