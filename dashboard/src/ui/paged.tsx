import { type ReactNode, useState } from 'react';
import { Pager } from './pager';

interface Props<Item> {
  items: readonly Item[];
  size?: number;
  children: (shown: Item[]) => ReactNode;
}

/** Pages through a list that came whole, and may be thousands long. */
export function Paged<Item>({ items, size = 10, children }: Props<Item>) {
  const [page, setPage] = useState(1);
  return (
    <>
      {children(items.slice((page - 1) * size, page * size))}
      <Pager of={{ total: items.length, page, page_size: size }} onTurn={setPage} />
    </>
  );
}
