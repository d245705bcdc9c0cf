import type { z } from 'zod';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
};

/** One sentence for each issue, starting with its field. The issues must carry their input. */
export function describeIssues(issues: readonly Issue[], parentPath: PropertyKey[] = []): string[] {
  return issues.flatMap((issue) => {
    const path = [...parentPath, ...issue.path];
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => sentence([...path, key], 'is not a field'));
    // Of the forms that a field may take, the one of the right type is the one that was meant.
    const meant = issue.code === 'invalid_union' && issue.errors.find((form) => !form.some(isWrongType));
    return meant ? describeIssues(meant, path) : [sentence(path, complaintOf(issue))];
  });
}

function isWrongType({ code, path }: Issue): boolean {
  return code === 'invalid_type' && path.length === 0;
}

function complaintOf(issue: Issue): string {
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(', ')}`;
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_union') return issue.message;
  if (issue.input === undefined) return 'is missing';
  if (issue.input === null) return 'has no value (in YAML, a selector that starts with # needs quotes)';
  return `must be ${issue.code === 'invalid_type' ? (TYPE_NAMES[issue.expected] ?? issue.expected) : 'text'}`;
}

function sentence(path: readonly PropertyKey[], complaint: string): string {
  return `${path.map(String).join('.')} ${complaint}.`;
}
