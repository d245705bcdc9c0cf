import { useApi } from '../api/queries';
import { count } from '../format';
import { Callout } from '../ui/callout';

export function LooseFiles() {
  const loose = useApi('GET /library/unclaimed', { query: { page_size: 1 } }).data?.loose_files;
  if (!loose) return null;
  return (
    <Callout tone="warn">
      {count(loose, 'file lies', 'files lie')} in the library outside any series&apos; folder. Give each series a folder
      of its own first, or those chapters are fetched again.
    </Callout>
  );
}
