import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Field, type FieldType, listOf, oneLineUpTo, oneOf, uuid } from '../api/fields.js';
import { Page } from '../api/paging.js';
import { ListOf, TextOrNull, Time, TimeOrNull } from '../api/properties.js';
import { parseHttpUrl } from '../common/urls.js';
import { PUBLIC_EVENT_TYPES, type PublicEventType } from '../events/event.js';
import { tags } from '../manga/dto/series-fields.js';
import { type Format, FORMATS } from './subscription.entity.js';

const receiverUrl: FieldType = {
  expected: 'an http or https URL of up to 2000 characters',
  schema: { type: 'string', example: 'https://hooks.example/manga' },
  fromText: (text) => text.trim(),
  accepts: (value) =>
    typeof value === 'string' && /^https?:\/\/[^\p{Cc}]{1,2000}$/iu.test(value) && parseHttpUrl(value) !== null,
};

const seriesId: FieldType = {
  ...uuid,
  accepts: (value) => typeof value === 'string' && uuid.accepts(value.toLowerCase()),
};

class SubscriptionOptions {
  @Field(oneLineUpTo(100), { nullable: true, description: 'Every role that reads sees it.' })
  name?: string | null;

  @Field(listOf(oneOf(PUBLIC_EVENT_TYPES), 20, 1), { description: 'A new one gets all of them, unless given.' })
  events?: PublicEventType[];

  @Field(oneOf(FORMATS), { description: 'A new one is `standard`, unless given.' })
  format?: Format;

  @Field(tags, { description: 'Only series with one of these tags, or in `manga_ids`. Events of no series pass.' })
  tags?: string[];

  @Field(listOf(seriesId, 200), { description: 'Only these series, and those of `tags`. With neither, all.' })
  manga_ids?: string[];
}

export class NewSubscription extends SubscriptionOptions {
  @Field(receiverUrl, { required: true, description: "For ntfy, the topic's URL." })
  url!: string;
}

export class SubscriptionChanges extends SubscriptionOptions {
  @Field(receiverUrl)
  url?: string;
}

export class LastDelivery {
  @Time() at!: string;
  @TextOrNull() type!: string | null;
  @ApiProperty() succeeded!: boolean;
  @TextOrNull() error!: string | null;
}

export class ChosenSeries {
  @ApiProperty() manga_id!: string;
  @TextOrNull('Null if it is not registered.') series_title!: string | null;
}

export class SubscriptionView {
  @ApiProperty() id!: string;
  @TextOrNull() name!: string | null;
  @ApiProperty({ description: 'Below the role `admin`, only its origin.' }) url!: string;
  @ApiProperty({ enum: PUBLIC_EVENT_TYPES, isArray: true }) events!: PublicEventType[];
  @ListOf(String) tags!: string[];
  @ListOf(String) manga_ids!: string[];
  @ListOf(ChosenSeries, 'Those of `manga_ids`, with their titles.') series!: ChosenSeries[];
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

class SavedSubscription extends SubscriptionView {
  @ListOf(String, 'What may be a mistake, such as another subscription to the same URL.') warnings!: string[];
}

export class ChangedSubscription extends SavedSubscription {
  @ApiPropertyOptional({ description: 'A new one, if the format has become `standard`. Shown this once.' })
  secret?: string;
}

export class CreatedSubscription extends SavedSubscription {
  @ApiProperty({ description: 'Signs `standard` deliveries. Shown this once.' }) secret!: string;
}

export class SubscriptionPage extends Page {
  @ListOf(SubscriptionView) subscriptions!: SubscriptionView[];
}
