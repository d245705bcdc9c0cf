import { call } from '../api/client';
import type { Notice, SeriesDetail } from '../api/schema';
import { withoutApiAdvice } from '../format';
import { ActionButton } from '../ui/button';
import { Card } from '../ui/layout';
import { OutsideLink } from '../ui/outside-link';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';
import { GiveNumber } from './give-number';

const TITLES: Record<Notice['kind'], string> = {
  unnumbered: 'No chapter number',
  duplicate_number: 'Two chapters, one number',
  renumbered: 'Renumbered at the source',
  misnumbered: 'Under the wrong number',
  newer_version: 'A newer version',
  rejected: 'Rejected in a review',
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

export function Notices({ series }: { series: SeriesDetail }) {
  if (series.notices.length === 0) return null;
  const dismiss = async (): Promise<string> => {
    await call('POST /manga/{id}/notices/dismiss', { path: { id: series.id } });
    return 'These notices no longer call for attention. New ones will.';
  };
  return (
    <Card title="Notices" actions={series.lacks_chapters && <ActionButton action={dismiss}>Accept these</ActionButton>}>
      <Paged items={series.notices}>
        {(notices) => (
          <ul className="rows">
            {notices.map(({ kind, message, chapter_url: url }) => (
              <Row
                key={`${kind} ${url ?? message}`}
                title={url ? <OutsideLink url={url}>{TITLES[kind]}</OutsideLink> : TITLES[kind]}
                actions={url && SETTLED_BY_A_NUMBER.includes(kind) && <GiveNumber series={series} url={url} />}
              >
                <p className="muted">{withoutApiAdvice(message)}</p>
              </Row>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
