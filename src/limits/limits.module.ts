import { Global, Module } from '@nestjs/common';
import { HistoryModule } from '../history/history.module.js';
import { Admission } from './admission.js';
import { CircuitBreakers } from './circuit-breakers.js';
import { DatabaseWatch } from './database-watch.js';
import { DomainLimits } from './domain-limits.js';
import { Holds } from './holds.js';
import { IdleOutages } from './idle-outages.js';
import { Pause } from './pause.js';
import { RequestRates } from './request-rates.js';
import { Rotations } from './rotations.js';
import { ServiceWatch } from './service-watch.js';
import { UnstoredOutages } from './unstored-outages.js';

const providers = [
  Admission,
  CircuitBreakers,
  DatabaseWatch,
  DomainLimits,
  Holds,
  IdleOutages,
  UnstoredOutages,
  Pause,
  RequestRates,
  Rotations,
  ServiceWatch,
];

@Global()
@Module({ imports: [HistoryModule], providers, exports: providers })
export class LimitsModule {}
