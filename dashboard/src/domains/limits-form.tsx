import { call } from '../api/client';
import type { DomainView } from '../api/schema';
import { Input, Select, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';

/** The server's limit, which it would state in milliseconds. */
const MAX_DELAY_SECONDS = 24 * 86_400;

interface Props {
  /** Absent for a new one. */
  domain?: DomainView;
  sources: string[];
  close: () => void;
}

export function LimitsForm({ domain, sources, close }: Props) {
  const save = async (values: FormValues): Promise<string> => {
    const delaySeconds = values.number('delay');
    const [source, notes] = [values.text('source'), values.text('notes')];
    // A domain that is added may be known already, and then keeps what the form leaves as it was.
    const body = {
      delay_between_chapters_ms: delaySeconds && Math.round(delaySeconds * 1000),
      max_concurrent_chapters: values.number('concurrency'),
      source: domain || source !== 'auto' ? source : undefined,
      site_url: values.text('site_url') ?? (domain && null),
      notes: domain ? (notes ?? null) : notes,
    };
    await call('PUT /domains/{domain}', { path: { domain: domain?.domain ?? values.text('domain') ?? '' }, body });
    return 'The limits are in force.';
  };
  const choices = Object.fromEntries([...sources, domain?.source ?? 'auto'].map((name) => [name, name]));
  return (
    <Form verb="Save" submit={save} onDone={close} onCancel={close}>
      {!domain && <Input label="Domain" name="domain" placeholder="comics.example" required />}
      <div className="fields">
        <Input
          label="Seconds between chapters"
          name="delay"
          type="number"
          min={0}
          max={MAX_DELAY_SECONDS}
          step="any"
          placeholder="Default"
          defaultValue={domain && domain.delay_between_chapters_ms / 1000}
          required={!!domain}
        />
        <Input
          label="Chapters at once"
          name="concurrency"
          data-fields="max_concurrent_chapters"
          type="number"
          min={1}
          placeholder="Default"
          defaultValue={domain?.max_concurrent_chapters}
          required={!!domain}
        />
      </div>
      <Select
        label="Read as"
        hint="With auto, the kind of site is recognised."
        name="source"
        choices={choices}
        defaultValue={domain?.source ?? 'auto'}
      />
      <Input
        label="Address for searches"
        hint="Any of its pages. With it, the site is searched by title even if it has no series here."
        name="site_url"
        inputMode="url"
        defaultValue={domain?.site_url ?? ''}
      />
      <TextArea label="Notes" name="notes" defaultValue={domain?.notes ?? ''} />
    </Form>
  );
}
