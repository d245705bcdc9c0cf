import { Global, Module } from '@nestjs/common';
import { Courier } from './courier.js';
import { Events } from './events.js';

@Global()
@Module({ providers: [Events, Courier], exports: [Events] })
export class EventsModule {}
