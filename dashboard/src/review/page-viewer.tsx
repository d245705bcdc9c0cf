import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { call } from '../api/client';
import { BlobImage } from '../ui/blob-image';
import { Button } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { Loaded } from '../ui/loaded';

interface Props {
  id: string;
  number: number;
  from: 'library' | 'source';
}

/** Asking again may make the server fetch the chapter again. */
const ONCE = { staleTime: Infinity, gcTime: 0 };

export function SeePages(props: Props) {
  const title = `Chapter ${props.number} ${props.from === 'library' ? 'in the library' : 'at the source'}`;
  return (
    <DialogButton needs="viewer" title={title} aria-label={`See pages: ${title}`} content={() => <Pages {...props} />}>
      See pages
    </DialogButton>
  );
}

function Pages({ id, number, from }: Props) {
  const [page, turnTo] = useState(1);
  const [path, query] = [{ id, number: String(number) }, { from }];
  const pages = useQuery({
    queryKey: ['pages', path, query],
    queryFn: () => call('GET /manga/{id}/chapters/{number}/pages', { path, query }),
    ...ONCE,
  });
  const picture = useQuery({
    queryKey: ['page', path, query, page],
    queryFn: () =>
      call('GET /manga/{id}/chapters/{number}/pages/{page}', { path: { ...path, page: String(page) }, query }),
    enabled: pages.isSuccess,
    placeholderData: keepPreviousData,
    ...ONCE,
  });
  return (
    <Loaded query={pages}>
      {({ page_count: last }) => (
        <div className="page-viewer">
          <nav className="actions" aria-label="Pages">
            <Button disabled={page === 1} onClick={() => turnTo(page - 1)}>
              Previous
            </Button>
            <span aria-live="polite">
              Page {page} of {last}
            </span>
            <Button disabled={page >= last} onClick={() => turnTo(page + 1)}>
              Next
            </Button>
          </nav>
          <Loaded query={picture}>{(blob) => <BlobImage picture={blob} alt={`Page ${page}`} />}</Loaded>
        </div>
      )}
    </Loaded>
  );
}
