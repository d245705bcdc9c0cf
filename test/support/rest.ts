// Tells when a server in this process has done all that it is going to do, so that a test can check what it has not done.
import { RunningWork } from '../../src/runtime/running-work.js';
import { WorkLoop } from '../../src/runtime/work-loop.js';
import { until, world } from './world.js';

function instancesCalling(type, method) {
  const instances = new Set<any>();
  const original = type.prototype[method];
  type.prototype[method] = function (...parameters) {
    instances.add(this);
    return original.apply(this, parameters);
  };
  return instances;
}

const loops = instancesCalling(WorkLoop, 'wake');
const pools = instancesCalling(RunningWork, 'run');

/** No loop is looking for work, and all work that runs is waiting for a call that the test holds. */
export function untilAtRest() {
  return until('the server to come to rest', () => {
    const running = [...pools].reduce((sum, { count }) => sum + count, 0);
    const held = world.calls.filter(({ endedAt }) => !endedAt).length;
    return running <= held && [...loops].every(({ passing }) => !passing);
  });
}
