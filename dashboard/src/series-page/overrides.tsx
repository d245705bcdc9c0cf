import type { SeriesDetail } from '../api/schema';
import { setOverride } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { Card } from '../ui/layout';
import { OutsideLink } from '../ui/outside-link';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

export function Overrides({ series }: { series: SeriesDetail }) {
  const overrides = Object.entries(series.chapter_overrides);
  if (overrides.length === 0) return null;
  return (
    <Card title="Numbers that you gave">
      <Paged items={overrides}>
        {(shown) => (
          <ul className="rows">
            {shown.map(([url, number]) => (
              <Row
                key={url}
                title={number === null ? 'Ignored' : `Chapter ${number}`}
                actions={<ActionButton action={() => setOverride(series, url, undefined)}>Undo</ActionButton>}
              >
                <OutsideLink url={url}>{url}</OutsideLink>
              </Row>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
