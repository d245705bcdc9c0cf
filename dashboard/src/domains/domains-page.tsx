import { call } from '../api/client';
import { useApi } from '../api/queries';
import type { DomainView } from '../api/schema';
import { formatNumber } from '../format';
import { OtherSourceForm } from '../matches/other-source-form';
import { linkTo, usePageNumber } from '../route';
import { ActionButton } from '../ui/button';
import { ConfirmButton, DialogButton } from '../ui/dialog';
import { Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { type Column, Table } from '../ui/table';
import { AddSiteButton } from './add-site';
import { DomainState } from './domain-state';
import { LimitsForm } from './limits-form';
import { MoveButton } from './move-domain';
import { WatchForm, WatchState } from './watch';

export function DomainsPage() {
  const list = useApi('GET /domains', { query: { page: usePageNumber(), page_size: 50 } });
  const held = useApi('GET /overview').data?.held_domains ?? [];
  const sources = list.data?.sources ?? [];
  const columns: Column<DomainView>[] = [
    { name: 'Domain', kind: 'main', cell: (domain) => <NameCell domain={domain} /> },
    { name: 'State', cell: (domain) => <DomainState domain={domain} held={held} /> },
    {
      name: 'Series',
      cell: ({ domain, series_count: total }) => <a href={linkTo('series', { domain })}>{formatNumber(total)}</a>,
    },
    {
      name: 'Limits',
      cell: (domain) => `${domain.max_concurrent_chapters} at once, ${domain.delay_between_chapters_ms / 1000} s apart`,
    },
    { name: 'Actions', kind: 'actions', cell: (domain) => <Actions domain={domain} sources={sources} /> },
  ];
  const add = (
    <>
      <AddSiteButton />
      <DialogButton
        needs="admin"
        title="Set a domain's limits"
        content={(close) => <LimitsForm sources={sources} close={close} />}
      >
        Add a domain
      </DialogButton>
    </>
  );
  return (
    <Page title="Domains" lead="How fast each site is asked. Changes take effect at once." actions={add}>
      <Loaded query={list}>
        {(page) => (
          <div className="card flush">
            {page.total > 0 ? (
              <Table label="Domains" columns={columns} rows={page.domains} keyOf={({ domain }) => domain} />
            ) : (
              <Empty icon="domains" title="No domains yet">
                A domain appears here when you add a series from it, or add it to be searched.
              </Empty>
            )}
            <Pager of={page} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function NameCell({ domain }: { domain: DomainView }) {
  const { waiting_for: wait, notes } = domain;
  return (
    <>
      <strong>{domain.domain}</strong>
      {wait && <small className="warn-text">{wait}</small>}
      <WatchState domain={domain} />
      {domain.source !== 'auto' && <small>Read as {domain.source}</small>}
      {domain.site_url && <small>Searched by title at {domain.site_url}</small>}
      {notes && <small>{notes}</small>}
      {domain.series_count > 0 && (
        <DialogButton
          className="link-button"
          title={`Another source for ${domain.domain}`}
          content={(close) => <OtherSourceForm from={domain.domain} close={close} />}
        >
          Find another source
        </DialogButton>
      )}
    </>
  );
}

function Actions({ domain, sources }: { domain: DomainView; sources: string[] }) {
  const path = { domain: domain.domain };
  return (
    <div className="actions">
      <DialogButton
        needs="admin"
        title={`Limits of ${domain.domain}`}
        content={(close) => <LimitsForm domain={domain} sources={sources} close={close} />}
      >
        Limits
      </DialogButton>
      <DialogButton
        needs="admin"
        title={`Watch of ${domain.domain}`}
        content={(close) => <WatchForm domain={domain} close={close} />}
      >
        Watch
      </DialogButton>
      <ActionButton
        needs="admin"
        action={() => call('PUT /domains/{domain}', { path, body: { is_active: !domain.is_active } })}
      >
        {domain.is_active ? 'Pause' : 'Resume'}
      </ActionButton>
      <MoveButton domain={domain.domain} />
      {domain.is_configured && (
        <ConfirmButton
          needs="admin"
          verb="Reset"
          question={`Reset ${domain.domain}?`}
          consequence="Its limits, notes, address for searches, watch and pause are forgotten, and the default limits apply."
          action={() => call('DELETE /domains/{domain}', { path })}
        />
      )}
    </div>
  );
}
