import { ApiProperty } from '@nestjs/swagger';
import { Field, type FieldType, listOf, oneOf } from '../api/fields.js';
import { Page } from '../api/paging.js';
import { ListOf, TextOrNull, Time, TimeOrNull } from '../api/properties.js';
import { parseHttpUrl } from '../common/urls.js';
import { PUBLIC_EVENT_TYPES, type PublicEventType } from '../events/event.js';
import { type Format, FORMATS } from './subscription.entity.js';

const receiverUrl: FieldType = {
  expected: 'an http or https URL of up to 2000 characters',
  schema: { type: 'string', example: 'https://hooks.example/manga' },
  fromText: (text) => text.trim(),
  accepts: (value) =>
    typeof value === 'string' && /^https?:\/\/[^\p{Cc}]{1,2000}$/iu.test(value) && parseHttpUrl(value) !== null,
};

export class NewSubscription {
  @Field(receiverUrl, { required: true, description: "For ntfy, the topic's URL." })
  url!: string;

  @Field(listOf(oneOf(PUBLIC_EVENT_TYPES), 20, 1), { description: 'All of them, unless given.' })
  events?: PublicEventType[];

  @Field(oneOf(FORMATS), { description: '`standard` unless given.' })
  format?: Format;
}

export class LastDelivery {
  @Time() at!: string;
  @TextOrNull() type!: string | null;
  @ApiProperty() succeeded!: boolean;
  @TextOrNull() error!: string | null;
}

export class SubscriptionView {
  @ApiProperty() id!: string;
  @ApiProperty({ description: 'Below the role `admin`, only its origin.' }) url!: string;
  @ApiProperty({ enum: PUBLIC_EVENT_TYPES, isArray: true }) events!: PublicEventType[];
  @ApiProperty({ enum: FORMATS }) format!: Format;
  @ApiProperty({ description: 'The receiver said that it is gone. A test that arrives turns it on again.' })
  disabled!: boolean;
  @ApiProperty({ type: LastDelivery, nullable: true, description: 'The latest try.' })
  last_delivery!: LastDelivery | null;
  @TimeOrNull() last_delivered_at!: string | null;
  @TextOrNull() last_error!: string | null;
  @ApiProperty({ description: 'Events that it is owed.' }) pending!: number;
  @Time() created_at!: string;
}

export class CreatedSubscription extends SubscriptionView {
  @ApiProperty({ description: 'Signs `standard` deliveries. Shown this once.' }) secret!: string;
}

export class SubscriptionPage extends Page {
  @ListOf(SubscriptionView) subscriptions!: SubscriptionView[];
}
