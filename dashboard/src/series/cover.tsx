import { useQuery } from '@tanstack/react-query';
import { useCallback, useState } from 'react';
import { ApiError, read } from '../api/client';
import { BlobImage } from '../ui/blob-image';

/** A first request for a cover waits for its source. The browser's other connections are left for data. */
const AT_ONCE = 3;
const lanes = Array.from({ length: AT_ONCE }, (): Promise<unknown> => Promise.resolve());
const KEEP_MS = 60_000;

function fetchCover(id: string, signal: AbortSignal): Promise<Blob | null> {
  const cover = (lanes.shift() ?? Promise.resolve()).then(() =>
    read('GET /manga/{id}/cover', { path: { id }, signal }),
  );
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

/** The first letter stands in while there is no picture. */
export function Cover({ series, size }: Props) {
  const [isSeen, setSeen] = useState(false);
  // Only a scan can find a cover.
  const isScanned = series.last_scanned_at !== null;
  const { data: picture } = useQuery({
    queryKey: ['cover', series.id],
    queryFn: ({ signal }) => fetchCover(series.id, signal),
    enabled: isSeen && isScanned,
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
      {picture ? <BlobImage picture={picture} alt="" /> : initialOf(series.series_title)}
    </span>
  );
}

export function initialOf(title: string): string {
  return /[\p{L}\p{N}]/u.exec(title)?.[0].toUpperCase() ?? '?';
}
