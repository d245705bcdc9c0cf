import { ApiError } from '../api/client';
import { inPeoplesWords } from '../domains/add-site';
import { useAllDomains } from '../domains/use-all-domains';
import { Select } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { startMatch } from './start-match';

const MANGADEX = 'mangadex.org';

const choicesOf = (domains: string[]): Record<string, string> => Object.fromEntries(domains.map((one) => [one, one]));

/** Without `from`, it asks which site is to be left. */
export function OtherSourceForm({ from, close }: { from?: string; close?: () => void }) {
  const { data: known = [] } = useAllDomains();
  const used = known.filter(({ series_count: total }) => total > 0).map(({ domain }) => domain);
  const others = [MANGADEX, ...known.map(({ domain }) => domain)].filter((domain) => domain !== from);
  const start = (values: FormValues): Promise<void> =>
    startMatch({ from_domain: from ?? values.text('from_domain'), to_domain: values.text('to_domain') }).catch(
      (error: unknown) => {
        if (!(error instanceof ApiError)) throw error;
        throw new ApiError(inPeoplesWords(error.message), error.status, { cause: error }, error.failure);
      },
    );
  return (
    <Form verb="Find other sources" look={close ? 'primary' : 'usual'} submit={start} onCancel={close}>
      <p className="muted">For a site that has closed or fallen behind. The chapters in the library stay.</p>
      {!from && <Select label="Site to leave" name="from_domain" choices={choicesOf(used)} required />}
      <Select label="Where to look" name="to_domain" choices={{ '': 'Every other site', ...choicesOf(others) }} />
    </Form>
  );
}
