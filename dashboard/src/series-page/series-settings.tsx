import { PreviewPlan } from '../add/preview-plan';
import { call } from '../api/client';
import { refresh } from '../api/queries';
import type { Preview, SeriesChanges, SeriesDetail } from '../api/schema';

import { NUMBERING_FIELDS } from '../series/numbering';
import { change } from '../series/series-actions';
import { Callout } from '../ui/callout';
import { ChapterInput, Checkbox, Input, Select, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { useDryRun } from '../ui/use-dry-run';
import { Overrides } from './overrides';
import { CHECK_MODES, type Name, readSettings, textsOf, UPGRADES } from './settings-values';
import { useEdits } from './use-edits';

export function SeriesSettings({ series, hasFiles }: { series: SeriesDetail; hasFiles: boolean }) {
  // Only edited fields are sent, and the others follow the server, so that a change made elsewhere is not undone.
  const [edits, setEdits] = useEdits(series.id);
  const { outcome: preview, run, discard } = useDryRun<Preview>();
  const edit = (name: Name, text: string): void => {
    discard();
    setEdits((latest) => ({ ...latest, [name]: text }));
  };
  const needsPreview = !preview && Object.keys(NUMBERING_FIELDS).some((name) => name in edits);
  const texts = { ...textsOf(series), ...edits };
  const field = (name: Name) => ({
    name,
    value: texts[name],
    onChange: ({ target }: { target: { value: string } }) => edit(name, target.value),
  });

  const checkbox = (name: Name) => ({
    name,
    checked: texts[name] !== '',
    onChange: ({ target }: { target: { checked: boolean } }) => edit(name, target.checked ? 'on' : ''),
  });
  const mixesLanguages = series.backend_chapter_count > 0 && texts.language.trim() !== (series.language ?? '');
  const newFolder = edits.folder?.trim() ?? '';
  const offersMove = series.size_bytes !== null && newFolder !== '' && newFolder !== series.library_folder;
  const movesFiles = offersMove && texts.moves_files !== '';

  const save = async (values: FormValues): Promise<string | undefined> => {
    const changes = Object.entries(readSettings(values)).filter(([name]) => name in edits);
    if (changes.length === 0) return 'Nothing has changed.';
    const body: SeriesChanges = Object.fromEntries(changes.filter(([name]) => !movesFiles || name !== 'folder'));
    if (needsPreview) {
      await run(() =>
        call('POST /sources/preview', { body: { manga_url: series.manga_url, manga_id: series.manga_id, ...body } }),
      );
      return undefined;
    }
    if (movesFiles) await call('POST /manga/{id}/move', { path: { id: series.id }, body: { folder: newFolder } });
    if (Object.keys(body).length > 0) await change(series, body);
    discard();
    await refresh();
    // What was typed while saving is still to be saved.
    setEdits((latest) => (latest === edits ? {} : latest));
    return movesFiles ? 'The files are moved, and the settings saved.' : 'The settings are saved.';
  };
  return (
    <>
      <div className="card">
        <Form
          verb={needsPreview ? 'Preview the numbers' : 'Save'}
          submit={save}
          onCancel={Object.keys(edits).length > 0 ? () => setEdits(() => ({})) : undefined}
        >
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
            {hasFiles && <Select label="Newer versions" choices={UPGRADES} {...field('upgrade')} />}
          </fieldset>
          {mixesLanguages && (
            <Callout tone="warn">
              The chapters in the library stay as they are, so two languages will be mixed. To keep them apart, add the
              series again with the other language.
            </Callout>
          )}
          <fieldset className="fields">
            <legend>Numbering</legend>
            <Select {...NUMBERING_FIELDS.numbering} {...field('numbering')} />
            <Input {...NUMBERING_FIELDS.number_offset} {...field('number_offset')} />
            <Select {...NUMBERING_FIELDS.extras} {...field('extras')} />
          </fieldset>
          <fieldset className="fields">
            <legend>Before publishing</legend>
            <Checkbox
              label="Ask about doubtful chapters"
              hint="Such as placeholders and wild numbers."
              {...checkbox('guard')}
            />
            <Checkbox label="Ask about every chapter" {...checkbox('needs_approval')} />
            <Input
              label="Delay in minutes"
              hint="How long a new release waits."
              type="number"
              min={0}
              max={525_600}
              {...field('delay_minutes')}
            />
          </fieldset>
          <fieldset className="fields">
            <legend>Library</legend>
            <Input label="Title" {...field('series_title')} required />
            {hasFiles && (
              <Input label="Folder" hint="Inside the library. Empty to go by the title." {...field('folder')} />
            )}
            <TextArea label="Tags" hint="One a line." {...field('tags')} />
          </fieldset>
          {offersMove && (
            <Checkbox
              label="Move its files there"
              hint="Otherwise they stay behind, and every chapter that the new place lacks is fetched again."
              {...checkbox('moves_files')}
            />
          )}
          <Checkbox
            label="Blocked"
            hint="Cancels its work. Nothing is scanned or fetched for it, whoever asks."
            {...checkbox('blocked')}
          />
          {preview && (
            <section className="form" aria-label="Preview">
              <PreviewPlan preview={preview} />
            </section>
          )}
        </Form>
      </div>
      <Overrides series={series} />
    </>
  );
}
