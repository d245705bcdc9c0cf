import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { DeliversEvents } from './delivers-events.js';
import {
  ChangedSubscription,
  CreatedSubscription,
  LastDelivery,
  NewSubscription,
  SubscriptionChanges,
  SubscriptionPage,
} from './subscription.dto.js';
import { SubscriptionsService } from './subscriptions.service.js';

@ApiTags('Webhooks')
@Controller('webhooks/subscriptions')
export class SubscriptionsController {
  constructor(private readonly subscriptions: SubscriptionsService) {}

  @Post()
  @NeedsRole('admin')
  @Answers(201, CreatedSubscription, 'Subscribe to events')
  @DeliversEvents()
  async create(@Body() input: NewSubscription, @SentBy() author: KeyHolder): Promise<Success<CreatedSubscription>> {
    return ok(await this.subscriptions.create(input, author));
  }

  @Get()
  @NeedsRole('viewer')
  @Answers(200, SubscriptionPage, 'List subscriptions, each with its last delivery')
  async list(@Query() query: PageQuery, @SentBy() { role }: KeyHolder): Promise<Success<SubscriptionPage>> {
    return ok(await this.subscriptions.list(query, role));
  }

  @Put(':id')
  @NeedsRole('admin')
  @Answers(200, ChangedSubscription, 'Change a subscription; what is left out stays')
  async change(
    @Param('id') id: string,
    @Body() input: SubscriptionChanges,
    @SentBy() author: KeyHolder,
  ): Promise<Success<ChangedSubscription>> {
    return ok(await this.subscriptions.change(id, input, author));
  }

  @Post(':id/test')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, LastDelivery, 'Send a test now, and say how it went')
  async test(@Param('id') id: string): Promise<Success<LastDelivery>> {
    return ok(await this.subscriptions.test(id));
  }

  @Delete(':id')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, Removed, 'Remove a subscription, and what it is still owed')
  async remove(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Removed>> {
    await this.subscriptions.remove(id, author);
    return ok({ id }, 'Subscription removed');
  }
}
