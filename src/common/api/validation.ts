import { type ArgumentMetadata, BadRequestException, type PipeTransform, type Type, UseGuards } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, validateSync } from 'class-validator';
import { oneLine } from '../text/text.js';

const MAX_DEPTH = 8;

/** Marks an action that takes no body. It accepts none or an empty one, and refuses a field by its name. */
export const TakesNoBody = (): MethodDecorator =>
  UseGuards({
    canActivate(context) {
      const { problem } = check(Object, context.switchToHttp().getRequest<{ body: unknown }>().body ?? {});
      if (problem !== undefined) throw new BadRequestException(problem);
      return true;
    },
  });

export type Checked<Dto> = { value: Dto; problem?: undefined } | { value?: undefined; problem: string };

/** Checks plain input against a DTO class. The problem names every field that is wrong or unknown. */
export function check<Dto extends object>(dto: Type<Dto>, input: unknown): Checked<Dto> {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) {
    return { problem: 'Expected a JSON object.' };
  }

  // Looked for here, because class-transformer drops names such as "constructor" before the validator sees them.
  const known = fieldsOf(dto);
  const unknown = Object.keys(input).filter((field) => !known.has(field));
  if (unknown.length > 0) return { problem: `Unknown field: ${oneLine(unknown.join(', '), 200)}.` };
  const tooDeep = Object.entries(input).find(([, value]) => isDeeperThan(value, MAX_DEPTH));
  if (tooDeep) return { problem: `${tooDeep[0]} is nested too deeply.` };

  const value = plainToInstance(dto, withoutNesting(input));
  Object.assign(value, onlyNesting(input));
  const errors = validateSync(value, { stopAtFirstError: true, forbidUnknownValues: false });
  const problems = errors.flatMap((error) => Object.values(error.constraints ?? {}));
  return problems.length > 0 ? { problem: `${problems.join('; ')}.` } : { value };
}

/** Like `check`, but passes over the fields that the DTO does not have. */
export function checkKnownFields<Dto extends object>(dto: Type<Dto>, input: unknown): Checked<Dto> {
  if (!isNested(input) || Array.isArray(input)) return check(dto, input);
  return check(dto, Object.fromEntries(Object.entries(input).filter(([field]) => fieldsOf(dto).has(field))));
}

/** Checks every body, query and path against the DTO class that its parameter is declared with. */
export class InputPipe implements PipeTransform {
  transform(input: unknown, { type, metatype, data: singleField }: ArgumentMetadata): unknown {
    // No id has this character, and PostgreSQL would refuse the query.
    if (typeof input === 'string' && singleField !== undefined) return input.replaceAll('\0', ' ');
    if (type === 'custom' || singleField !== undefined || !metatype) return input;
    const { value, problem } = check(metatype as Type<object>, input === undefined ? {} : input);
    if (problem !== undefined) throw new BadRequestException(problem);
    return value;
  }
}

const knownFields = new Map<Type, Set<string>>();

function fieldsOf(dto: Type): Set<string> {
  let fields = knownFields.get(dto);
  if (!fields) {
    const rules = getMetadataStorage().getTargetValidationMetadatas(dto, '', true, false);
    fields = new Set(rules.map((rule) => rule.propertyName));
    knownFields.set(dto, fields);
  }
  return fields;
}

// Lists and objects go past class-transformer as they are: it would take a "constructor" inside them for a class.
const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;
const withoutNesting = (input: object): object =>
  Object.fromEntries(Object.entries(input).filter(([, v]) => !isNested(v)));
const onlyNesting = (input: object): object => Object.fromEntries(Object.entries(input).filter(([, v]) => isNested(v)));

function isDeeperThan(value: unknown, depth: number): boolean {
  if (!isNested(value)) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
