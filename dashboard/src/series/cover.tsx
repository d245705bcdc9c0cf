import { useQuery } from '@tanstack/react-query';
import { useCallback, useState } from 'react';
import { ApiError, read } from '../api/client';
import type { SearchResult } from '../api/schema';
import { BlobImage } from '../ui/blob-image';

/** A first request for a cover waits for its source. The browser's other connections are left for data. */
const AT_ONCE = 3;
const lanes = Array.from({ length: AT_ONCE }, (): Promise<unknown> => Promise.resolve());
const KEEP_MS = 60_000;

function inTurn(load: () => Promise<Blob>): Promise<Blob | null> {
  const cover = (lanes.shift() ?? Promise.resolve()).then(load);
  lanes.push(cover.catch(() => undefined));
  return cover.catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

interface Props {
  series: { id: string; series_title: string; last_scanned_at?: string | null };
  size?: 'large';
}

export function Cover({ series: { id, series_title: title, last_scanned_at: scannedAt }, size }: Props) {
  const load = (signal: AbortSignal) => read('GET /manga/{id}/cover', { path: { id }, signal });
  // Only a scan can find a cover.
  return <LazyCover name={id} title={title} size={size} mayExist={scannedAt !== null} load={load} />;
}

/** Of a search result or a candidate. */
export function FoundCover({
  series: { series_title: title, cover_url: url, registered_id: id },
}: {
  series: SearchResult;
}) {
  if (!url && id) return <Cover series={{ id, series_title: title }} />;
  const load = (signal: AbortSignal) => read('GET /sources/cover', { query: { url: url ?? '' }, signal });
  return <LazyCover name={url ?? ''} title={title} mayExist={url !== null} load={load} />;
}

interface LazyProps extends Pick<Props, 'size'> {
  /** Tells it from every other cover. */
  name: string;
  title: string;
  mayExist: boolean;
  load: (signal: AbortSignal) => Promise<Blob>;
}

/** The first letter stands in while there is no picture. */
function LazyCover({ name, title, size, mayExist, load }: LazyProps) {
  const [isSeen, setSeen] = useState(false);
  const { data: picture } = useQuery({
    queryKey: ['cover', name],
    queryFn: ({ signal }) => inTurn(() => load(signal)),
    enabled: isSeen && mayExist,
    staleTime: KEEP_MS,
    gcTime: KEEP_MS,
    refetchOnWindowFocus: false,
  });

  const watch = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
      { rootMargin: '200px' },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  return (
    <span ref={watch} className={`cover ${size ?? ''}`} aria-hidden>
      {picture ? <BlobImage picture={picture} alt="" /> : initialOf(title)}
    </span>
  );
}

export function initialOf(title: string): string {
  return /[\p{L}\p{N}]/u.exec(title)?.[0].toUpperCase() ?? '?';
}
