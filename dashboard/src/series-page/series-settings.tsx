import { useState } from 'react';
import { refresh } from '../api/queries';
import type { SeriesChanges, SeriesDetail } from '../api/schema';
import { change } from '../series/series-actions';
import { ChapterInput, Checkbox, Input, Select, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Overrides } from './overrides';

const CHECK_MODES = { fixed: 'At the interval', adaptive: 'By the rhythm of releases' };

type Name = keyof ReturnType<typeof textsOf>;
type Edits = Partial<Record<Name, string>>;

function textsOf(series: SeriesDetail) {
  return {
    series_title: series.series_title,
    manga_url: series.manga_url,
    fallback_urls: series.fallback_urls.join('\n'),
    check_interval_minutes: String(series.check_interval_minutes),
    check_mode: series.check_mode,
    priority: String(series.priority),
    start_chapter: String(series.start_chapter ?? ''),
    ignored_chapters: series.ignored_chapters.join(', '),
    language: series.language ?? '',
    preferred_groups: series.preferred_groups.join('\n'),
    excluded_groups: series.excluded_groups.join('\n'),
    blocked: series.blocked ? 'on' : '',
    folder: series.folder ?? '',
  };
}

function readSettings(values: FormValues): SeriesChanges {
  return {
    series_title: values.text('series_title'),
    manga_url: values.text('manga_url'),
    fallback_urls: values.list('fallback_urls'),
    check_interval_minutes: values.number('check_interval_minutes'),
    check_mode: values.text('check_mode') === 'adaptive' ? 'adaptive' : 'fixed',
    priority: values.number('priority'),
    start_chapter: values.number('start_chapter') ?? null,
    ignored_chapters: values.list('ignored_chapters', ',').map((item) => (/^[\d.]+$/.test(item) ? Number(item) : item)),
    language: values.text('language') ?? null,
    preferred_groups: values.list('preferred_groups'),
    excluded_groups: values.list('excluded_groups'),
    blocked: values.isChecked('blocked'),
    folder: values.text('folder') ?? null,
  };
}

export function SeriesSettings({ series, hasFiles }: { series: SeriesDetail; hasFiles: boolean }) {
  // Only edited fields are sent, and the others follow the server, so that a change made elsewhere is not undone.
  const [edits, setEdits] = useState<Edits>({});
  const edit = (name: Name, text: string): void => setEdits({ ...edits, [name]: text });
  const texts = { ...textsOf(series), ...edits };
  const field = (name: Name) => ({
    name,
    value: texts[name],
    onChange: ({ target }: { target: { value: string } }) => edit(name, target.value),
  });

  const save = async (values: FormValues): Promise<string> => {
    const changes = Object.entries(readSettings(values)).filter(([name]) => name in edits);
    if (changes.length === 0) return 'Nothing has changed.';
    await change(series, Object.fromEntries(changes));
    await refresh();
    // What was typed while saving is still to be saved.
    setEdits((latest) => (latest === edits ? {} : latest));
    return 'The settings are saved.';
  };
  return (
    <>
      <div className="card">
        <Form verb="Save" submit={save}>
          <fieldset>
            <legend>Sources</legend>
            <Input
              label="URL"
              hint="A new one cancels waiting chapters, and scans again."
              {...field('manga_url')}
              required
            />
            <TextArea
              label="Fallback URLs"
              hint="The same series on up to four other sites, one a line. They supply what the first cannot."
              {...field('fallback_urls')}
            />
          </fieldset>
          <fieldset className="fields">
            <legend>Scans</legend>
            <Select label="Check" choices={CHECK_MODES} {...field('check_mode')} />
            <Input
              label="Interval in minutes"
              type="number"
              min={1}
              max={525_600}
              {...field('check_interval_minutes')}
              required
            />
            <Input label="Priority" hint="Higher goes first." type="number" {...field('priority')} required />
          </fieldset>
          <fieldset className="fields">
            <legend>Chapters</legend>
            <ChapterInput label="First chapter" hint="Earlier ones are left out." {...field('start_chapter')} />
            <Input label="Ignored chapters" hint="Such as 7, 10-12" {...field('ignored_chapters')} />
            <Input label="Language" hint="Such as en or pt-br. Empty for the default." {...field('language')} />
            <TextArea label="Preferred groups" hint="One a line, best first." {...field('preferred_groups')} />
            <TextArea label="Excluded groups" hint="One a line." {...field('excluded_groups')} />
          </fieldset>
          <fieldset className="fields">
            <legend>Library</legend>
            <Input label="Title" {...field('series_title')} required />
            {hasFiles && (
              <Input label="Folder" hint="Inside the library. Empty to go by the title." {...field('folder')} />
            )}
          </fieldset>
          <Checkbox
            label="Blocked"
            hint="Cancels its work, and keeps every scan and job away from it."
            name="blocked"
            checked={texts.blocked !== ''}
            onChange={({ target }) => edit('blocked', target.checked ? 'on' : '')}
          />
        </Form>
      </div>
      <Overrides series={series} />
    </>
  );
}
