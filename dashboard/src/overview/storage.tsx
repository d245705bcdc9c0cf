import type { Overview } from '../api/schema';
import { formatSize } from '../format';
import { RenameButton } from '../series-page/rename-files';
import { Card } from '../ui/layout';

/** Room for a few dozen chapters. */
const LITTLE_BYTES = 1e9;

export function Storage({ overview: { disk_free_bytes: free, disk_total_bytes: total } }: { overview: Overview }) {
  return (
    <Card title="Storage" actions={<RenameButton />}>
      {free === null || total === null ? (
        <p className="muted">The disk does not say how much is free.</p>
      ) : (
        <p>
          <strong className={free < LITTLE_BYTES ? 'bad-text' : undefined}>{formatSize(free)}</strong> free of{' '}
          {formatSize(total)}
        </p>
      )}
    </Card>
  );
}
