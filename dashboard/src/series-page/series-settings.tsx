import { useState } from 'react';
import type { SeriesChanges, SeriesDetail } from '../api/schema';
import { change } from '../series/series-actions';
import { ChapterInput, Checkbox, Input, Select, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { Overrides } from './overrides';

const CHECK_MODES = { fixed: 'At the interval', adaptive: 'By the rhythm of releases' };

function readSettings(values: FormValues, hasFiles: boolean): SeriesChanges {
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
    ...(hasFiles && { folder: values.text('folder') ?? null }),
  };
}

export function SeriesSettings({ series, hasFiles }: { series: SeriesDetail; hasFiles: boolean }) {
  // Only what was edited is sent, so that a change made elsewhere meanwhile is not undone.
  const [saved, setSaved] = useState<SeriesChanges>(series);
  const [first] = useState(series);
  const save = async (values: FormValues): Promise<string> => {
    const settings = readSettings(values, hasFiles);
    const edits = Object.entries(settings).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(saved[name as keyof SeriesChanges]),
    );
    if (edits.length === 0) return 'Nothing has changed.';
    await change(series, Object.fromEntries(edits));
    setSaved(settings);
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
              name="manga_url"
              defaultValue={first.manga_url}
              required
            />
            <TextArea
              label="Fallback URLs"
              hint="The same series on up to four other sites, one a line. They supply what the first cannot."
              name="fallback_urls"
              defaultValue={first.fallback_urls.join('\n')}
            />
          </fieldset>
          <fieldset className="fields">
            <legend>Scans</legend>
            <Select label="Check" choices={CHECK_MODES} name="check_mode" defaultValue={first.check_mode} />
            <Input
              label="Interval in minutes"
              type="number"
              min={1}
              max={525_600}
              name="check_interval_minutes"
              defaultValue={first.check_interval_minutes}
              required
            />
            <Input
              label="Priority"
              hint="Higher goes first."
              type="number"
              name="priority"
              defaultValue={first.priority}
              required
            />
          </fieldset>
          <fieldset className="fields">
            <legend>Chapters</legend>
            <ChapterInput
              label="First chapter"
              hint="Earlier ones are left out."
              name="start_chapter"
              defaultValue={first.start_chapter ?? ''}
            />
            <Input
              label="Ignored chapters"
              hint="Such as 7, 10-12"
              name="ignored_chapters"
              defaultValue={first.ignored_chapters.join(', ')}
            />
            <Input
              label="Language"
              hint="Such as en or pt-br. Empty for the default."
              name="language"
              defaultValue={first.language ?? ''}
            />
            <TextArea
              label="Preferred groups"
              hint="One a line, best first."
              name="preferred_groups"
              defaultValue={first.preferred_groups.join('\n')}
            />
            <TextArea
              label="Excluded groups"
              hint="One a line."
              name="excluded_groups"
              defaultValue={first.excluded_groups.join('\n')}
            />
          </fieldset>
          <fieldset className="fields">
            <legend>Library</legend>
            <Input label="Title" name="series_title" defaultValue={first.series_title} required />
            {hasFiles && (
              <Input
                label="Folder"
                hint="Inside the library. Empty to go by the title."
                name="folder"
                defaultValue={first.folder ?? ''}
              />
            )}
          </fieldset>
          <Checkbox
            label="Blocked"
            hint="Cancels its work, and keeps every scan and job away from it."
            name="blocked"
            defaultChecked={first.blocked}
          />
        </Form>
      </div>
      <Overrides series={series} />
    </>
  );
}
