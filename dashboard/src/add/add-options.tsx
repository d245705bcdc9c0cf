import type { NewSeries } from '../api/schema';
import { NUMBERING_FIELDS, readNumbering } from '../series/numbering';
import { ChapterInput, Input, Select, TextArea } from '../ui/fields';
import type { FormValues } from '../ui/form-values';

interface Props {
  hasFolders: boolean;
  folder?: string;
  fallbacks: string;
  onFallbacks: (text: string) => void;
}

export function AddOptions({ hasFolders, folder, fallbacks, onFallbacks }: Props) {
  return (
    <details open={folder !== undefined}>
      <summary>Options</summary>
      <div className="fields">
        <ChapterInput label="First chapter" hint="Earlier ones are left out." name="start_chapter" />
        <Input label="Ignored chapters" hint="Such as 7, 10-12" name="ignored_chapters" />
        <Input label="Language" hint="Such as en or pt-br, if the source has several." name="language" />
        <Select name="numbering" {...NUMBERING_FIELDS.numbering} />
        <Input name="number_offset" {...NUMBERING_FIELDS.number_offset} />
        <Select name="extras" {...NUMBERING_FIELDS.extras} />
        <TextArea
          label="Fallback URLs"
          hint="The same series on up to four other sites, one a line."
          name="fallback_urls"
          value={fallbacks}
          onChange={({ target }) => onFallbacks(target.value)}
        />
        {hasFolders && (
          <Input
            label="Folder"
            hint="One in the library that has chapters already."
            name="folder"
            defaultValue={folder}
          />
        )}
      </div>
    </details>
  );
}

/** What is left as it was is not sent, so that a series that is registered already keeps its own settings. */
export function readNewSeries(values: FormValues): NewSeries {
  const { numbering, number_offset: offset, extras } = readNumbering(values);
  const ignored = values.list('ignored_chapters', ',').map((item) => (/^[\d.]+$/.test(item) ? Number(item) : item));
  const fallbacks = values.list('fallback_urls');
  return {
    manga_url: values.text('manga_url') ?? '',
    manga_id: values.text('manga_id'),
    language: values.text('language'),
    start_chapter: values.number('start_chapter'),
    ignored_chapters: ignored.length > 0 ? ignored : undefined,
    fallback_urls: fallbacks.length > 0 ? fallbacks : undefined,
    folder: values.text('folder'),
    numbering: numbering === 'as_listed' ? undefined : numbering,
    number_offset: offset === 0 ? undefined : offset,
    extras: extras === 'skip' ? undefined : extras,
  };
}
