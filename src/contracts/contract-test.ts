import type { INestApplicationContext } from '@nestjs/common';

export interface ContractTest {
  name: string;
  /** Throws if the adapter breaks the rule. */
  run: () => Promise<void>;
}

export interface Trial {
  /** A running server that has the adapter, as `createServer` gives. */
  app: Pick<INestApplicationContext, 'get'>;
  /** Called when the test has ended. */
  stop?(): Promise<void> | void;
}

/** Each test gets a trial of its own. */
export function toTests<Of extends Trial>(
  rules: Record<string, (trial: Of) => Promise<void>>,
  start: () => Promise<Of>,
): ContractTest[] {
  return Object.entries(rules).map(([name, rule]) => ({
    name,
    async run() {
      const trial = await start();
      try {
        await rule(trial);
      } finally {
        await trial.stop?.();
      }
    },
  }));
}
