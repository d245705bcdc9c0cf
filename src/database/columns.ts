import { Column, type ColumnOptions } from 'typeorm';

// These choose the column types, from those that both SQLite and PostgreSQL have.

type Options = Pick<ColumnOptions, 'nullable' | 'default' | 'primary'>;

const deadlines = new Map<unknown, string[]>();

function column(type: ColumnOptions['type'], options: Options = {}): PropertyDecorator {
  return (target, property) => {
    const name = String(property).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    Column({ ...options, type, name })(target, property);
  };
}

export const TextColumn = (options?: Options): PropertyDecorator => column('text', options);
export const IntegerColumn = (options?: Options): PropertyDecorator => column('integer', options);
export const BooleanColumn = (options?: Options): PropertyDecorator => column('boolean', options);
export const NumberColumn = (options?: Options): PropertyDecorator => column('double precision', options);
export const JsonColumn = (options?: Options): PropertyDecorator => column('simple-json', options);

/** A time that people see: ISO 8601 text in UTC, which sorts as time does. */
export const TimeColumn = TextColumn;

/** A time that work waits for, in milliseconds since 1970. When the clock is set back, these move back with it. */
export function DeadlineColumn(options?: Options): PropertyDecorator {
  return (target, property) => {
    deadlines.set(target.constructor, [...deadlinesOf(target.constructor), String(property)]);
    NumberColumn(options)(target, property);
  };
}

export function deadlinesOf(entity: unknown): string[] {
  return deadlines.get(entity) ?? [];
}
