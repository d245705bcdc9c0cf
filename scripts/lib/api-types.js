// Turns the OpenAPI document into TypeScript. It knows only the keywords that the document uses, and refuses others.

const HEADER = '// Generated from docs/openapi.json by `npm run openapi`. Do not edit.';

/** One type for each schema, and `Routes`, which says what each route takes and gives. */
export function toTypeScript({ components, paths }) {
  const types = Object.entries(components.schemas).map(([name, schema]) => `export type ${name} = ${typeOf(schema)};`);
  const routes = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(
      ([method, operation]) => `'${method.toUpperCase()} ${path}': ${routeType(operation)};`,
    ),
  );
  return [HEADER, ...types, `export type Routes = {\n${routes.join('\n')}\n};`].join('\n\n');
}

function routeType({ parameters = [], requestBody, responses }) {
  const takes = ['path', 'query'].flatMap((place) => {
    const here = parameters.filter((parameter) => parameter.in === place);
    if (here.length === 0) return [];
    const properties = Object.fromEntries(here.map(({ name, schema }) => [name, schema]));
    const required = here.filter((parameter) => parameter.required).map(({ name }) => name);
    return `${place}${required.length > 0 ? '' : '?'}: ${objectType({ properties, required })}`;
  });
  if (requestBody) takes.push(`body: ${contentType(requestBody.content, (schema) => schema)}`);

  const [, success] = Object.entries(responses).find(([status]) => status.startsWith('2')) ?? [];
  const gives = contentType(success?.content, (schema) => schema.properties?.data ?? schema);
  return `{ takes: ${takes.length > 0 ? `{ ${takes.join('; ')} }` : 'object'}; gives: ${gives} }`;
}

function contentType(content, unwrap) {
  const json = content?.['application/json'];
  return json ? typeOf(unwrap(json.schema)) : 'Blob';
}

function typeOf(schema) {
  const type = nonNullType(schema);
  return schema.nullable ? `${type} | null` : type;
}

function nonNullType(schema) {
  if (schema.$ref) return schema.$ref.split('/').at(-1);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.allOf) return schema.allOf.map(typeOf).join(' & ');
  if (schema.oneOf) return schema.oneOf.map(typeOf).join(' | ');
  if (schema.type === 'array') return `(${typeOf(schema.items)})[]`;
  if (schema.type === 'object') return objectType(schema);
  if (schema.type === 'integer') return 'number';
  if (['string', 'number', 'boolean'].includes(schema.type)) return schema.type;
  throw new Error(`No TypeScript type is known for the schema ${JSON.stringify(schema)}.`);
}

function objectType({ properties, required = [], additionalProperties }) {
  if (!properties) {
    return `Record<string, ${typeof additionalProperties === 'object' ? typeOf(additionalProperties) : 'unknown'}>`;
  }
  const fields = Object.entries(properties).map(
    ([name, schema]) => `${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${typeOf(schema)};`,
  );
  return `{\n${fields.join('\n')}\n}`;
}
