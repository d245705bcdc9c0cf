import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { SyncModule } from '../sync/index.js';
import { InboundController } from './inbound.controller.js';
import { SubscriptionFilter } from './subscription-filter.js';
import { SignedWebhook } from './signed-webhook.js';
import { SourceHints } from './source-hints.js';
import { SubscriptionSender } from './subscription-sender.js';
import { SubscriptionsController } from './subscriptions.controller.js';
import { SubscriptionsService } from './subscriptions.service.js';

@Module({
  imports: [SyncModule, JobsModule],
  controllers: [InboundController, SubscriptionsController],
  providers: [SubscriptionFilter, SignedWebhook, SourceHints, SubscriptionSender, SubscriptionsService],
})
export class WebhooksModule {}
