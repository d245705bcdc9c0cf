import { applyDecorators } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import { ValidateBy, ValidateIf } from 'class-validator';
import { MAX_CHAPTER_NUMBER } from '../chapter-numbers/ranges.js';
import { normaliseDomain, normaliseSeriesUrl } from '../common/urls.js';
import { UUID_PATTERN } from '../common/uuid.js';

/** A kind of input value. One definition tidies it, checks it and documents it. */
export interface FieldType {
  /** Completes "<field> must be". */
  expected: string;
  schema: ApiPropertyOptions;
  /** Tidies a value that was sent as text. */
  fromText?: (text: string) => unknown;
  accepts(value: unknown): boolean;
}

interface FieldOptions {
  required?: boolean;
  /** Null is accepted, and clears the value. */
  nullable?: boolean;
  description?: string;
  example?: unknown;
  default?: unknown;
}

export const FIELD_RULE = 'field';

export function Field(type: FieldType, options: FieldOptions = {}): PropertyDecorator {
  const { required = false, nullable = false } = options;
  const isLeftOut = (value: unknown): boolean => (value === undefined && !required) || (value === null && nullable);
  const validator = {
    validate: (value: unknown) => type.accepts(value),
    defaultMessage: () => `$property must be ${type.expected}`,
  };
  return applyDecorators(
    ApiProperty({ ...type.schema, ...options, required } as ApiPropertyOptions),
    Transform(({ value }: { value: unknown }) =>
      typeof value === 'string' && type.fromText ? type.fromText(value) : value,
    ),
    ValidateIf((_, value) => !isLeftOut(value)),
    ValidateBy({ name: FIELD_RULE, validator }),
  );
}

export function numberFrom(minimum: number, maximum: number): FieldType {
  return {
    expected: `a number from ${minimum} to ${maximum}`,
    schema: { type: 'number', minimum, maximum },
    accepts: (value) => typeof value === 'number' && value >= minimum && value <= maximum,
  };
}

export function integerFrom(minimum: number, maximum: number): FieldType {
  return {
    expected: `a whole number from ${minimum} to ${maximum}`,
    schema: { type: 'integer', minimum, maximum },
    accepts: (value) => Number.isInteger(value) && numberFrom(minimum, maximum).accepts(value),
  };
}

/** For a query string, where a number arrives as text. */
export function inQuery(type: FieldType): FieldType {
  return { ...type, fromText: (text) => (/^\d+$/.test(text) ? Number(text) : text) };
}

export function textUpTo(maxLength: number, minLength = 1): FieldType {
  return {
    expected: `text of ${minLength} to ${maxLength} characters`,
    schema: { type: 'string', minLength, maxLength },
    fromText: (text) => text.trim(),
    accepts: (value) =>
      typeof value === 'string' &&
      value.trim().length >= minLength &&
      value.length <= maxLength &&
      !value.includes('\0'),
  };
}

export function oneLineUpTo(maxLength: number): FieldType {
  const text = textUpTo(maxLength);
  return {
    ...text,
    expected: `one line of 1 to ${maxLength} characters`,
    accepts: (value) => text.accepts(value) && !/\p{Cc}/u.test(value as string),
  };
}

export function oneOf(words: readonly string[]): FieldType {
  return {
    expected: `one of ${words.join(', ')}`,
    schema: { type: 'string', enum: [...words] },
    fromText: (text) => text.toLowerCase(),
    accepts: (value) => words.includes(value as string),
  };
}

export function listOf(item: FieldType, maxItems: number, minItems = 0): FieldType {
  const size = minItems > 0 ? `${minItems} to ${maxItems}` : `up to ${maxItems}`;
  return {
    expected: `a list of ${size} items, each ${item.expected}`,
    schema: { type: 'array', items: item.schema, minItems, maxItems } as ApiPropertyOptions,
    accepts: (value) =>
      Array.isArray(value) &&
      value.length >= minItems &&
      value.length <= maxItems &&
      value.every((one) => item.accepts(one)),
  };
}

export const priority = integerFrom(-1_000_000, 1_000_000);
export const chapterNumber = numberFrom(0, MAX_CHAPTER_NUMBER);

export const trueOrFalse: FieldType = {
  expected: 'true or false',
  schema: { type: 'boolean' },
  accepts: (value) => typeof value === 'boolean',
};

export const seriesUrl: FieldType = {
  expected: 'an http or https URL of up to 2000 characters, with no user name or password, and with %20 for a space',
  schema: { type: 'string', example: 'https://comics.example/manga/salt-and-crow/' },
  fromText: (text) => normaliseSeriesUrl(text) ?? text,
  accepts: (value) => typeof value === 'string' && normaliseSeriesUrl(value) !== null,
};

export const domainName: FieldType = {
  expected: 'a host name such as comics.example',
  schema: { type: 'string', example: 'comics.example' },
  fromText: (text) => normaliseDomain(text) ?? text,
  accepts: (value) => typeof value === 'string' && normaliseDomain(value) !== null,
};

const UUID = new RegExp(`^${UUID_PATTERN}$`);

export const uuid: FieldType = {
  expected: 'a UUID',
  schema: { type: 'string', format: 'uuid' },
  fromText: (text) => text.trim().toLowerCase(),
  accepts: (value) => typeof value === 'string' && UUID.test(value),
};
