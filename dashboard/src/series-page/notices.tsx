import type { Notice, SeriesDetail } from '../api/schema';
import { amend, canScan, scan } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { ChapterInput } from '../ui/fields';
import { Form } from '../ui/form';
import { Card } from '../ui/layout';
import { OutsideLink } from '../ui/outside-link';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

const TITLES: Record<Notice['kind'], string> = {
  unnumbered: 'No chapter number',
  duplicate_number: 'Two chapters, one number',
  renumbered: 'Renumbered at the source',
  external: 'Hosted elsewhere',
  locked: 'Locked',
  unreleased: 'Not released yet',
  unavailable: 'Taken down',
  other_language: 'Only in other languages',
  gap: 'Gap',
  removed_at_source: 'Removed at the source',
  source_failed: 'A source failed',
  duplicate_in_library: 'Twice in the library',
  unnumbered_file: 'A file with no number',
  volume_file: 'A whole volume',
  image_folder: 'A folder of images',
  damaged_file: 'A damaged file',
};
const SETTLED_BY_A_NUMBER: Notice['kind'][] = ['unnumbered', 'duplicate_number', 'renumbered'];
/** The form beside the notice does what this advises. */
const ADVICE_FOR_THE_API = ' Give it one in chapter_overrides.';

export function Notices({ series }: { series: SeriesDetail }) {
  if (series.notices.length === 0) return null;
  return (
    <Card title="Notices">
      <Paged items={series.notices}>
        {(notices) => (
          <ul className="rows">
            {notices.map(({ kind, message, chapter_url: url }) => (
              <Row
                key={`${kind} ${url ?? message}`}
                title={url ? <OutsideLink url={url}>{TITLES[kind]}</OutsideLink> : TITLES[kind]}
                actions={url && SETTLED_BY_A_NUMBER.includes(kind) && <GiveNumber series={series} url={url} />}
              >
                <p className="muted">{message.replace(ADVICE_FOR_THE_API, '')}</p>
              </Row>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function GiveNumber({ series, url }: { series: SeriesDetail; url: string }) {
  const override = async (number: number | null): Promise<string> => {
    await amend(series, (stored) => ({ chapter_overrides: { ...stored.chapter_overrides, [url]: number } }));
    // The change starts a scan by itself, unless scans are paused.
    if (!series.auto_sync_enabled && canScan(series)) await scan(series);
    return number === null ? 'That entry is ignored.' : `That entry is chapter ${number}.`;
  };
  return (
    <>
      <Form verb="Give number" look="usual" isInline submit={(values) => override(values.number('number') ?? null)}>
        <ChapterInput label="Chapter number" placeholder="Number" name="number" required />
      </Form>
      <ActionButton action={() => override(null)}>Ignore</ActionButton>
    </>
  );
}
