import { Injectable } from '@nestjs/common';
import { type Service, ServiceError, type ServiceFailure } from '../common/service-error.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { type Caller, CircuitBreakers } from './circuit-breakers.js';
import { Holds } from './holds.js';

export type { Caller };

/** The work has to wait for a hold, and is not to blame. */
export class PostponedError extends Error {
  constructor(override readonly cause: ServiceError) {
    super(cause.message);
  }
}

/** What a service did wrong, whether or not the work was postponed for it. */
export function failureOf(error: unknown): ServiceFailure | undefined {
  const cause = error instanceof PostponedError ? error.cause : error;
  return cause instanceof ServiceError ? cause.failure : undefined;
}

/** Learns from every call whether its services are up. */
@Injectable()
export class ServiceWatch {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly breakers: CircuitBreakers,
  ) {}

  /**
   * Runs a call that passes through `services`, in that order.
   * @throws PostponedError in place of a failure that should cost the work no attempt.
   */
  async call<Result>(services: readonly Service[], caller: Caller, call: () => Promise<Result>): Promise<Result> {
    let result: Result;
    try {
      result = await call();
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      const { failure } = error;
      await this.reached(reachedDespite(failure, services));
      if (failure.fault === 'failed' && !failure.suspect) throw error;
      const isHeld = await this.noteFailure(failure, caller);
      const isProbeTimeout = caller.probing.length > 0 && failure.fault === 'timeout';
      throw isHeld && !isProbeTimeout ? new PostponedError(error) : error;
    }
    await this.reached(services);
    return result;
  }

  /** Says whether the service is now on hold. */
  noteFailure(failure: ServiceFailure, caller: Caller): Promise<boolean> {
    return this.database.write((tx) => this.breakers.noteFailure(tx, failure, caller), WriteScope.holds);
  }

  async reached(services: readonly Service[]): Promise<void> {
    for (const service of services.filter((one) => this.holds.mayHaveRow(one))) {
      await this.database.write((tx) => this.breakers.noteSuccess(tx, service), WriteScope.holds);
    }
  }
}

/** The services before the one that failed were passed, and one that refused has at least answered. */
function reachedDespite({ service, relayedBy, fault }: ServiceFailure, services: readonly Service[]): Service[] {
  const position = services.findIndex(({ key }) => key === (relayedBy ?? service).key);
  if (position < 0) return [];
  if (fault !== 'failed') return services.slice(0, position);
  return services.filter(({ key }, index) => index <= position || key === service.key);
}
