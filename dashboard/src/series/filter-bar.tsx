import { useEffect, useRef } from 'react';
import { useApi } from '../api/queries';
import { useAllDomains } from '../domains/use-all-domains';
import { setParams } from '../route';
import { Input, Select } from '../ui/fields';
import { NEEDS_ATTENTION, ORDERS, PAUSED, STATUSES, useSeriesFilter } from './series-filter';

const TYPING_PAUSE_MS = 200;
const ORDER_CHOICES = Object.fromEntries(Object.entries(ORDERS).map(([name, { label }]) => [name, label]));

const filterBy = (name: string, value: string): void => setParams({ [name]: value, page: null });

export function FilterBar() {
  const { query, orderName } = useSeriesFilter();
  const { data: known = [] } = useAllDomains();
  const domains = [...known.map(({ domain }) => domain), query.source_domain ?? ''].filter(Boolean);
  const inUse = useApi('GET /manga/tags').data?.tags ?? [];
  const tags = [...inUse.map(({ tag }) => tag), query.tag ?? ''].filter(Boolean);
  return (
    <div className="filters" role="search">
      <SearchField title={query.title ?? ''} />
      <Select
        label="Status"
        choices={{ '': 'Any', [NEEDS_ATTENTION]: 'Needs attention', ...STATUSES, [PAUSED]: 'Paused' }}
        value={query.needs_attention ? NEEDS_ATTENTION : query.auto_sync_enabled ? PAUSED : (query.status ?? '')}
        onChange={({ target }) => filterBy('status', target.value)}
      />
      <Select
        label="Domain"
        choices={{ '': 'Any', ...Object.fromEntries(domains.map((domain) => [domain, domain])) }}
        value={query.source_domain ?? ''}
        onChange={({ target }) => filterBy('domain', target.value)}
      />
      {tags.length > 0 && (
        <Select
          label="Tag"
          choices={{ '': 'Any', ...Object.fromEntries(tags.map((tag) => [tag, tag])) }}
          value={query.tag ?? ''}
          onChange={({ target }) => filterBy('tag', target.value)}
        />
      )}
      <Select
        label="Order"
        choices={ORDER_CHOICES}
        value={orderName}
        onChange={({ target }) => filterBy('sort', target.value)}
      />
    </div>
  );
}

function SearchField({ title }: { title: string }) {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef(0);
  // The address also changes by links and by going back.
  useEffect(() => {
    if (field.current && field.current.value.trim() !== title) field.current.value = title;
  }, [title]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const onType = (text: string): void => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => filterBy('title', text.trim()), TYPING_PAUSE_MS);
  };
  return (
    <Input
      ref={field}
      label="Search"
      type="search"
      placeholder="Part of a title"
      maxLength={500}
      onChange={({ target }) => onType(target.value)}
    />
  );
}
