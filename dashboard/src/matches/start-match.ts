import { read } from '../api/client';
import type { NewMatch } from '../api/schema';
import { goTo } from '../route';

export async function startMatch(body: NewMatch | Blob): Promise<void> {
  const { id } = await read('POST /matches', { body });
  goTo(`matches/${id}`);
}
