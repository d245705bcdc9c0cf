import { type ArgumentMetadata, BadRequestException, type PipeTransform, type Type, UseGuards } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, validate, validateSync, type ValidationError } from 'class-validator';
import { oneLine } from '../common/text/text.js';
import { FIELD_RULE } from './fields.js';

const MAX_DEPTH = 8;
const VALIDATION = { stopAtFirstError: true, forbidUnknownValues: false, whitelist: true, forbidNonWhitelisted: true };
/** What a parameter's type is at run time if it is no DTO class: an interface, say. */
const NO_DTOS: unknown[] = [Object, Array, String, Number, Boolean, Buffer];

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
  const built = build(dto, input);
  return built.value ? judge(built.value, validateSync(built.value, VALIDATION)) : built;
}

/** Like `check`, but passes over the fields that the DTO does not have. */
export function checkKnownFields<Dto extends object>(dto: Type<Dto>, input: unknown): Checked<Dto> {
  if (!isNested(input) || Array.isArray(input)) return check(dto, input);
  return check(dto, Object.fromEntries(Object.entries(input).filter(([field]) => fieldsOf(dto).has(field))));
}

/** Checks every body, query and path against the DTO class that its parameter is declared with. */
export class InputPipe implements PipeTransform {
  async transform(input: unknown, { type, metatype, data: singleField }: ArgumentMetadata): Promise<unknown> {
    // No id has this character, and PostgreSQL would refuse the query.
    if (typeof input === 'string' && singleField !== undefined) return input.replaceAll('\0', ' ');
    if (type === 'custom' || !metatype || NO_DTOS.includes(metatype)) return input;
    if (singleField !== undefined && (input === undefined || fieldsOf(metatype).size === 0)) return input;
    const built = build(metatype as Type<object>, input === undefined ? {} : input);
    // A team's rules may be asynchronous.
    const { value, problem } = built.value ? judge(built.value, await validate(built.value, VALIDATION)) : built;
    if (problem !== undefined) throw new BadRequestException(problem);
    return value;
  }
}

function build<Dto extends object>(dto: Type<Dto>, input: unknown): Checked<Dto> {
  if (!isNested(input) || Array.isArray(input)) return { problem: 'Expected a JSON object.' };
  // Searched for here, because class-transformer drops names such as "constructor" before the validator sees them.
  const known = fieldsOf(dto);
  const entries = Object.entries<unknown>(input as Record<string, unknown>);
  const unknown = entries.map(([field]) => field).filter((field) => !known.has(field));
  if (unknown.length > 0) return { problem: `Unknown field: ${oneLine(unknown.join(', '), 200)}.` };
  const tooDeep = entries.find(([, value]) => isDeeperThan(value, MAX_DEPTH));
  if (tooDeep) return { problem: `${tooDeep[0]} is nested too deeply.` };

  // class-transformer would take a "constructor" inside a list or object for a class, so `Field` checks those as they are.
  const asTheyAre = entries.filter(([field, value]) => isNested(value) && known.get(field)?.isOurs);
  const others = entries.filter((entry) => !asTheyAre.includes(entry));
  const misleading = others.find(([, value]) => hasConstructorField(value));
  if (misleading) return { problem: `${misleading[0]} must not have a field named constructor.` };
  return { value: Object.assign(plainToInstance(dto, Object.fromEntries(others)), Object.fromEntries(asTheyAre)) };
}

function judge<Dto>(value: Dto, errors: ValidationError[]): Checked<Dto> {
  const problems = problemsIn(errors, '');
  return problems.length > 0 ? { problem: `${problems.join('; ')}.` } : { value };
}

function problemsIn(errors: ValidationError[], path: string): string[] {
  return errors.flatMap(({ property, constraints = {}, children = [] }) => [
    ...Object.entries(constraints).map(([rule, problem]) =>
      rule === 'whitelistValidation' ? `Unknown field: ${oneLine(path + property, 200)}` : path + problem,
    ),
    ...problemsIn(children, `${path}${property}.`),
  ]);
}

const knownFields = new Map<Type, Map<string, { isOurs: boolean }>>();

/** `isOurs` says that the field is declared with `Field`, rather than with class-validator's own decorators. */
function fieldsOf(dto: Type): Map<string, { isOurs: boolean }> {
  let fields = knownFields.get(dto);
  if (!fields) {
    const rules = getMetadataStorage().getTargetValidationMetadatas(dto, '', true, false);
    const ours = new Set(rules.filter(({ name }) => name === FIELD_RULE).map(({ propertyName }) => propertyName));
    fields = new Map(rules.map(({ propertyName }) => [propertyName, { isOurs: ours.has(propertyName) }]));
    knownFields.set(dto, fields);
  }
  return fields;
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

function hasConstructorField(value: unknown): boolean {
  return isNested(value) && (Object.hasOwn(value, 'constructor') || Object.values(value).some(hasConstructorField));
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (!isNested(value)) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
