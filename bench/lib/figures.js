export const percent = (share) => `${(share * 100).toFixed(1)}%`;
export const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
export const count = (number) => number.toLocaleString('en');

/** How long `action` takes, in ms. */
export async function timed(action) {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/** The median of what `measure(round)` gives, over rounds that run one after another. */
export async function medianOf(rounds, measure) {
  const values = [];
  for (let round = 1; round <= rounds; round++) values.push(await measure(round));
  return values.sort((a, b) => a - b)[Math.floor(rounds / 2)];
}
