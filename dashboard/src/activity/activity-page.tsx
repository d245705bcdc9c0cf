import { useEventNames } from '../api/set-up';
import { linkTo, setParams, useRoute } from '../route';
import { Input, Select } from '../ui/fields';
import { Page, Tabs } from '../ui/layout';
import { endOf, startOf } from './days';
import { EntryList } from './entry-list';
import { ENTRY_NAMES } from './entry-words';
import { RecentChapters } from './recent-chapters';

const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function ActivityPage() {
  const isAll = useRoute().params.get('tab') === 'all';
  const tabs = [
    { name: 'Recent chapters', href: linkTo('activity'), isCurrent: !isAll },
    { name: 'Everything', href: linkTo('activity', { tab: 'all' }), isCurrent: isAll },
  ];
  return (
    <Page title="Activity" lead={`What has happened, and who did it. Times are in your zone, ${ZONE}.`}>
      <Tabs label="Kinds of activity" tabs={tabs} />
      {isAll ? <Everything /> : <RecentChapters />}
    </Page>
  );
}

function Everything() {
  const { params } = useRoute();
  const field = (name: string) => ({
    value: params.get(name) ?? '',
    onChange: ({ target }: { target: { value: string } }) => setParams({ [name]: target.value }),
  });
  const type = params.get('type') ?? '';
  const query = {
    type: type || undefined,
    actor: params.get('actor')?.trim(),
    since: startOf(params.get('from')),
    until: endOf(params.get('to')),
  };
  const isFiltered = Object.values(query).some(Boolean);
  const names = useEventNames(ENTRY_NAMES, [type]);
  // A team's module may have types of its own.
  const types = { '': 'Anything', ...names, ...(type && !Object.hasOwn(names, type) && { [type]: type }) };
  return (
    <>
      <div className="filters activity-filters">
        <Select label="What" choices={types} {...field('type')} />
        <Input label="Who" type="search" placeholder="A key's name" maxLength={100} {...field('actor')} />
        <Input label="From" type="date" {...field('from')} />
        <Input label="To" type="date" {...field('to')} />
        {isFiltered && <a href={linkTo('activity', { tab: 'all' })}>Clear the filters</a>}
      </div>
      <EntryList query={query} empty={isFiltered ? 'Nothing matches' : 'Nothing has happened yet'} />
    </>
  );
}
