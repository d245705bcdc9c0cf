import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../bench/harness/waiting.js';
import { Tally } from './findings.js';

/** The last chapters are left out, so that each kill finds work in flight. */
const SHARE_OF_RUN = 0.9;
const CHANCE_DURING_START = 0.1;
const MOST_JITTER_MS = 150;

/** Kills a server with SIGKILL at random points of the run's progress, and starts it again. */
export class Killer {
  kills = new Tally();
  /** For each kill still to come, the number of chapters at which it is due. */
  #dueAt;
  #lastStartMs = 1000;

  constructor(servers, workload, { kills, chapters }, random) {
    this.servers = servers;
    this.workload = workload;
    this.random = random;
    this.#dueAt = Array.from({ length: kills }, () => random.between(0, chapters * SHARE_OF_RUN));
    this.#dueAt.sort((a, b) => a - b);
  }

  async run() {
    while (this.#dueAt.length > 0) {
      await this.#watchUntil(() => this.#isKillDue());
      await sleep(this.random.between(0, MOST_JITTER_MS));
      await this.#killAndRestart(this.random.pick(this.servers));
    }
    await this.#watchUntil(() => this.workload.isOver);
  }

  /** A fleet works on while one of it restarts, and would be done long before its kills if nothing waited for this. */
  caughtUp() {
    return within(Infinity, () => !this.#isKillDue());
  }

  #isKillDue() {
    return this.workload.progress >= this.#dueAt[0];
  }

  #watchUntil(isTime) {
    return within(Infinity, () => {
      for (const server of this.servers) server.assertRunning();
      return isTime();
    });
  }

  async #killAndRestart(server) {
    await this.#kill(server, this.workload.isOver ? 'after the last story' : 'at work');
    if (this.#dueAt.length > 0 && this.random.chance(CHANCE_DURING_START)) {
      server.spawn();
      // The first half of a start only loads code. Recovery comes at its end.
      await sleep(this.#lastStartMs * this.random.between(0.5, 1));
      await this.#kill(server, 'while starting');
    }
    const startedAt = performance.now();
    await server.start();
    this.#lastStartMs = performance.now() - startedAt;
  }

  async #kill(server, moment) {
    server.assertRunning();
    await server.kill();
    this.#dueAt.shift();
    this.kills.add(moment);
  }
}
