import { Global, Module } from '@nestjs/common';
import { Admission } from './admission.js';
import { DomainLimits } from './domain-limits.js';
import { Holds } from './holds.js';
import { Pause } from './pause.js';
import { RequestRates } from './request-rates.js';
import { Rotations } from './rotations.js';
import { ServiceWatch } from './service-watch.js';

const providers = [Admission, DomainLimits, Holds, Pause, RequestRates, Rotations, ServiceWatch];

@Global()
@Module({ providers, exports: providers })
export class LimitsModule {}
