import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;

/** The probe's first truthy value, or undefined if there is none in time. */
export async function within(patienceMs, probe) {
  for (const deadline = performance.now() + patienceMs; performance.now() < deadline; await sleep(POLL_MS)) {
    const value = await probe();
    if (value) return value;
  }
}

/** As `within`, but running out of patience is an error. */
export async function until(what, patienceMs, probe) {
  const value = await within(patienceMs, probe);
  if (!value) throw new Error(`Waited ${patienceMs / 1000} s for ${what}.`);
  return value;
}
