import { createContext, Script } from 'node:vm';
import { badReply, type Service } from '../../common/service-error.js';
import { codeOf } from '../../common/text/text.js';
import { SECOND_MS } from '../../common/time/clock.js';

const READING_LIMIT_MS = 5 * SECOND_MS;

const context = createContext();
const callWork = new Script('work()');

/**
 * Stops synchronous work that runs too long, which only the `vm` module can do. A hostile page can make an innocent
 * selector or pattern take hours. Nothing from a page is run here.
 */
export function withinTimeLimit<Result>(service: Service, work: () => Result, limitMs = READING_LIMIT_MS): Result {
  context.work = work;
  try {
    return callWork.runInContext(context, { timeout: limitMs, displayErrors: false }) as Result;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw badReply(service, `it takes more than ${limitMs / SECOND_MS} s to read.`);
  } finally {
    context.work = undefined;
  }
}
