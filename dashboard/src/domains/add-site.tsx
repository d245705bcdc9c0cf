import { call } from '../api/client';
import { DialogButton } from '../ui/dialog';
import { Input } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';

/** Any word shows whether a site's search answers. */
const TRIAL_TITLE = 'the';

export function AddSiteButton() {
  return (
    <DialogButton
      needs="admin"
      title="Add a site to search"
      content={(close) => (
        <Form verb="Add the site" submit={addSite} onDone={close} onCancel={close}>
          <p>MangaDex and the sites of your series are searched by title. Add any other that you read on.</p>
          <Input
            label="Address of the site"
            hint="Any of its pages."
            name="site_url"
            inputMode="url"
            placeholder="https://comics.example/"
            required
          />
        </Form>
      )}
    >
      Add a site to search
    </DialogButton>
  );
}

async function addSite(values: FormValues): Promise<string> {
  const typed = values.text('site_url') ?? '';
  const url = typed.includes('://') ? typed : `https://${typed}`;
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  if (!/^[\w-]+(\.[\w-]+)+$/.test(host)) {
    throw new Error(`“${typed}” is not an address such as https://comics.example/.`);
  }
  const { domain } = await call('PUT /domains/{domain}', { path: { domain: host }, body: { site_url: url } });
  const { failures } = await call('GET /sources/search', { query: { title: TRIAL_TITLE, source_domain: domain } });
  if (!failures[0]) return `${domain} is searched from now on.`;
  throw new Error(`The site is saved, but a trial search failed. ${inPeoplesWords(failures[0].error)}`);
}

export function inPeoplesWords(refusal: string): string {
  return refusal.replace(
    /It needs a site_url.*$/,
    'It needs its address under Domains, and a site profile that can search.',
  );
}
