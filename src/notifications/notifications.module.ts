import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { FailureNotifier } from './failure-notifier.js';
import { NovuClient } from './novu.client.js';

@Module({ imports: [SyncModule], providers: [FailureNotifier, NovuClient] })
export class NotificationsModule {}
