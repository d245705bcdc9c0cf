type Scalar = string | number | boolean;
type Value = Scalar | Scalar[] | Record<string, number | null> | null | undefined;
export type Settings = Record<string, Value>;

/** How the page's forms show a setting. */
export interface Wording {
  label: string;
  choices?: Partial<Record<string, string>>;
  /** How many of the API's units make one of the label's. */
  unit?: number;
}

export type Wordings = Partial<Record<string, Wording>>;

/** A line for each setting, with its old and its new value. */
export function Changes({ before, after, words }: { before: Settings; after: Settings; words: Wordings }) {
  return Object.keys(after).map((name) => {
    const wording = words[name] ?? { label: name.replaceAll('_', ' ') };
    return (
      <div key={name}>
        {wording.label}: <bdi className="muted">{inWords(before[name], wording)}</bdi> →{' '}
        <bdi>{inWords(after[name], wording)}</bdi>
      </div>
    );
  });
}

function inWords(value: Value, { choices, unit = 1 }: Wording): string {
  if (typeof value === 'boolean') return choices?.[String(value)] ?? (value ? 'on' : 'off');
  if (typeof value === 'string') return choices?.[value] ?? value;
  if (typeof value === 'number') return String(value / unit);
  const items = Array.isArray(value)
    ? value
    : Object.entries(value ?? {}).map(([url, number]) => `${url} (${number ?? 'ignored'})`);
  return items.join(', ') || 'none';
}
