import { messageOf } from '../format';
import { toast } from './toasts';

/** One refusal spoils no other item, and is told apart. */
export async function applyToEach<Item extends { series_title: string }>(
  targets: Item[],
  step: (item: Item) => Promise<unknown>,
  describe: (succeeded: number) => string,
): Promise<string | undefined> {
  const refusals: string[] = [];
  for (const item of targets) {
    await step(item).catch((error: unknown) => refusals.push(`${item.series_title}: ${messageOf(error)}`));
  }
  if (refusals[0]) toast(`${refusals.length} of ${targets.length} failed. ${refusals[0]}`, 'bad');
  const succeeded = targets.length - refusals.length;
  return succeeded > 0 ? describe(succeeded) : undefined;
}
