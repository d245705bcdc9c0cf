/** A piece of SQL with its values kept apart from its text, so that no value is ever read as SQL. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: readonly unknown[] = [],
  ) {}
}

/** Values become parameters, an array becomes a list of them, and another `Sql` is put in as it is. */
export function sql(strings: TemplateStringsArray, ...parts: unknown[]): Sql {
  let text = strings[0] ?? '';
  const values: unknown[] = [];
  parts.forEach((part, index) => {
    if (part instanceof Sql) {
      text += part.text;
      values.push(...part.values);
    } else if (Array.isArray(part)) {
      text += part.map(() => '?').join(', ') || 'NULL';
      values.push(...(part as unknown[]));
    } else {
      text += '?';
      // SQLite binds no booleans, and PostgreSQL reads 1 and 0 as such.
      values.push(typeof part === 'boolean' ? Number(part) : part);
    }
    text += strings[index + 1] ?? '';
  });
  return new Sql(text, values);
}

export function joinSql(parts: readonly Sql[], separator: string): Sql {
  // Most statements come through here, and `flatMap` is slow.
  const values: unknown[] = [];
  for (const part of parts) for (const value of part.values) values.push(value);
  return new Sql(parts.map((part) => part.text).join(separator), values);
}

/** Joins the conditions that apply; with none, it matches every row. */
export function allOf(...conditions: (Sql | false | undefined | null | '')[]): Sql {
  const given = conditions.filter((condition) => condition instanceof Sql);
  if (given.length === 0) return sql`TRUE`;
  const { text, values } = joinSql(given, ') AND (');
  return new Sql(`(${text})`, values);
}

/** Unlike a bare NOT IN, this is true for an empty list. */
export function noneOf(column: Sql, values: readonly unknown[]): Sql {
  return values.length > 0 ? sql`${column} NOT IN (${values})` : sql`TRUE`;
}

/** Matches a column that holds `text` anywhere, with `%` and `_` taken literally. */
export function contains(column: Sql, text: string): Sql {
  return sql`${column} LIKE ${`%${text.replace(/[\\%_]/g, '\\$&')}%`} ESCAPE '\\'`;
}

/** Splits a long list, since a statement takes only so many parameters. */
export function* inChunks<Item>(items: readonly Item[], size = 500): Iterable<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
