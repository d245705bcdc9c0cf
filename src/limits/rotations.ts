import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Rotation } from './rotation.js';

/** Makes rotations and remembers them, so that health can show how each key and host is doing. */
@Injectable()
export class Rotations {
  readonly all: Rotation[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  add(service: Service, kind: Rotation['kind'], values: readonly string[]): Rotation {
    const rotation = new Rotation(service, kind, values, this.clock, this.settings.circuitBreakerResetMs);
    this.all.push(rotation);
    return rotation;
  }
}

/** The part of a request that carries a key, if there is one. */
export function withApiKey(key: string): { headers: Record<string, string>; secrets: string[] } {
  return key ? { headers: { 'x-api-key': key }, secrets: [key] } : { headers: {}, secrets: [] };
}
