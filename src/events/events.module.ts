import { Global, Module } from '@nestjs/common';
import { Courier } from './courier.js';
import { Events } from './events.js';
import { Outbox } from './outbox.js';

@Global()
@Module({ providers: [Events, Courier, Outbox], exports: [Events] })
export class EventsModule {}
