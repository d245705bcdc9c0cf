import { useState } from 'react';
import { useApi } from '../api/queries';
import type { ChosenSeries } from '../api/schema';
import { Checkbox, Input } from '../ui/fields';
import { titleOf } from './names';

const MOST_SUGGESTED = 6;

export function TagChoices({ chosen }: { chosen: string[] }) {
  const inUse = useApi('GET /manga/tags').data?.tags.map(({ tag }) => tag) ?? [];
  const others = inUse.filter((tag) => !chosen.some((one) => one.toLowerCase() === tag.toLowerCase()));
  if (chosen.length + others.length === 0) return null;
  return (
    <fieldset className="fields">
      <legend>Only series with these tags</legend>
      {[...chosen, ...others].map((tag) => (
        <Checkbox key={tag} label={tag} name="tags" value={tag} defaultChecked={chosen.includes(tag)} />
      ))}
    </fieldset>
  );
}

export function SeriesChoices({ initial }: { initial: ChosenSeries[] }) {
  const [chosen, setChosen] = useState(initial);
  const [typed, setTyped] = useState('');
  const title = typed.trim();
  const found = useApi('GET /manga', { query: { title: title || undefined, page_size: MOST_SUGGESTED } });
  const isChosen = ({ manga_id }: ChosenSeries): boolean => chosen.some((one) => one.manga_id === manga_id);
  const suggested = title ? (found.data?.manga ?? []).filter((series) => !isChosen(series)) : [];
  const toggle = (series: ChosenSeries): void =>
    setChosen(isChosen(series) ? chosen.filter((one) => one !== series) : [...chosen, series]);
  return (
    <>
      <Input
        label="Only these series"
        hint="With no tag or series ticked, it hears of all. Outages are of no series, and are told either way."
        type="search"
        placeholder="Part of a title"
        maxLength={500}
        onChange={({ target }) => setTyped(target.value)}
        // Enter would save the form, before anything was ticked.
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      <div className="fields">
        {[...chosen, ...suggested].map((series) => (
          <Checkbox
            key={series.manga_id}
            label={titleOf(series)}
            name="manga_ids"
            value={series.manga_id}
            checked={isChosen(series)}
            onChange={() => toggle(series)}
          />
        ))}
        {title && found.data?.total === 0 && <small>No series has that in its title.</small>}
      </div>
    </>
  );
}
