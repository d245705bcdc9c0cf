import { createHash } from 'node:crypto';
import { lowest } from '../common/lists.js';
import { type Service, ServiceError } from '../common/service-error.js';
import { backoffMs } from '../common/time/backoff.js';
import { type Clock, SECOND_MS } from '../common/time/clock.js';

export type MemberState = 'ready' | 'resting' | 'set_aside';

/** What a process has learnt about a member, for the rest of the fleet. */
export interface MemberNews {
  /** A hash of the member, which may be a secret. */
  digest: string;
  state: MemberState;
  /** Null for no end. */
  forMs: number | null;
}

interface Member {
  digest: string;
  value: string;
  /** `resting` after a 429, `set_aside` after a refusal or a failure to connect. */
  state: MemberState;
  /** In `Clock.elapsedMs`. */
  until: number;
  lastUsed: number;
  strikes: number;
}

/** A list of keys or hosts that are used in turn. One that is in trouble is passed over, and the next is tried at once. */
export class Rotation {
  private readonly members: Member[];
  private uses = 0;

  constructor(
    readonly service: Service,
    readonly kind: 'keys' | 'hosts',
    readonly values: readonly string[],
    private readonly clock: Clock,
    /** How long a host that failed is left alone. A refused key stays aside for as long as another works. */
    private readonly hostRestMs: number,
    private readonly tell: (news: MemberNews) => void,
  ) {
    this.members = values.map((value) => {
      const digest = createHash('sha256').update(`${service.key} ${value}`).digest('hex');
      return { value, digest, state: 'ready', until: 0, lastUsed: 0, strikes: 0 };
    });
  }

  learn({ digest, state, forMs }: MemberNews): void {
    const member = this.members.find((one) => one.digest === digest);
    if (member) Object.assign(member, { state, until: this.clock.elapsedMs() + (forMs ?? Infinity) });
  }

  states(): MemberState[] {
    return this.members.map((member) => (member.until > this.clock.elapsedMs() ? member.state : 'ready'));
  }

  /** With an empty list, `call` is given an empty text. */
  async use<Result>(call: (value: string) => Promise<Result>): Promise<Result> {
    if (this.members.length < 2) return call(this.values[0] ?? '');
    const tried: Member[] = [];
    let lastError: ServiceError | undefined;
    for (let member = this.next([]) ?? this.lastResort(); member; member = this.next(tried)) {
      member.lastUsed = ++this.uses;
      try {
        const result = await call(member.value);
        member.strikes = 0;
        // A rest runs its course, even if a call that was sent before it succeeds.
        if (member.state === 'set_aside') this.change(member, 'ready', 0);
        // Another host got through to the same site, so these were at fault themselves.
        for (const other of tried.filter((one) => this.isReady(one))) this.setAside(other);
        return result;
      } catch (error) {
        if (!(error instanceof ServiceError) || !this.blame(member, error)) throw error;
        tried.push(member);
        lastError = error;
      }
    }
    throw this.noneLeft(lastError);
  }

  private next(tried: Member[]): Member | undefined {
    const ready = this.members.filter((member) => this.isReady(member) && !tried.includes(member));
    return lowest(ready, ({ lastUsed }) => [lastUsed]);
  }

  /** With none ready, one that was set aside gets another chance. */
  private lastResort(): Member | undefined {
    const setAside = this.members.filter(({ state }) => state === 'set_aside');
    return lowest(setAside, ({ lastUsed }) => [lastUsed]);
  }

  private isReady({ until }: Member): boolean {
    return until <= this.clock.elapsedMs();
  }

  /** Says whether another member might do better. */
  private blame(member: Member, { failure }: ServiceError): boolean {
    if (failure.fault === 'throttled') {
      // An overloaded service is overloaded for every key.
      if (this.kind === 'keys' && failure.status !== 429) return false;
      const restMs = Math.max(failure.retryAfterMs ?? backoffMs(SECOND_MS, ++member.strikes), SECOND_MS);
      this.change(member, 'resting', restMs);
      return true;
    }
    const isAtFault = this.kind === 'keys' ? failure.status === 401 : failure.fault !== 'failed';
    if (isAtFault && !failure.relayedBy) this.setAside(member);
    return isAtFault;
  }

  private setAside(member: Member): void {
    this.change(member, 'set_aside', this.kind === 'keys' ? null : this.hostRestMs);
  }

  private change({ digest }: Member, state: MemberState, forMs: number | null): void {
    this.learn({ digest, state, forMs });
    this.tell({ digest, state, forMs });
  }

  private noneLeft(lastError: ServiceError | undefined): ServiceError {
    const resting = this.members.filter((member) => member.state === 'resting' && !this.isReady(member));
    if (lastError && (resting.length === 0 || lastError.failure.relayedBy)) {
      return this.kind === 'keys'
        ? lastError.with({ fault: 'down', summary: 'refused every API key (401)' })
        : lastError;
    }
    return new ServiceError({
      service: lastError?.failure.service ?? this.service,
      fault: 'throttled',
      summary: `asked us to slow down on all its ${this.kind}`,
      retryAfterMs: Math.ceil(Math.min(...resting.map(({ until }) => until)) - this.clock.elapsedMs()),
      hadNoEffect: true,
    });
  }
}
