import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { Settings } from '../config/settings.js';
import { type MemberNews, Rotation } from './rotation.js';

/** Makes rotations and remembers them, so that health can show how each key and host is doing. */
@Injectable()
export class Rotations {
  readonly all: Rotation[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
  ) {
    signals.on('rotated', (news) => this.all.forEach((rotation) => rotation.learn(JSON.parse(news) as MemberNews)));
  }

  add(service: Service, kind: Rotation['kind'], values: readonly string[]): Rotation {
    const tell = (news: MemberNews): void => void this.signals.emit('rotated', JSON.stringify(news));
    const rotation = new Rotation(service, kind, values, this.clock, this.settings.circuitBreakerResetMs, tell);
    this.all.push(rotation);
    return rotation;
  }
}

/** The part of a request that carries a key, if there is one. */
export function withApiKey(key: string): { headers: Record<string, string>; secrets: string[] } {
  return key ? { headers: { 'x-api-key': key }, secrets: [key] } : { headers: {}, secrets: [] };
}
