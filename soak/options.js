import { parseArgs } from 'node:util';

const USAGE = 'npm run soak -- [--seed N] [--chapters N] [--kills N] [--library site|folder] [--fleet WORKERS]';
const OPTIONS = {
  seed: { type: 'string', default: '1' },
  chapters: { type: 'string', default: '300' },
  kills: { type: 'string', default: '4' },
  library: { type: 'string', default: 'site' },
  fleet: { type: 'string', default: '0' },
};
/** Enough for every source and every story to have a series. */
const FEWEST_CHAPTERS = 100;

/** Exits if the command line is wrong. */
export function readOptions() {
  try {
    const { values } = parseArgs({ options: OPTIONS });
    if (!['site', 'folder'].includes(values.library)) throw new Error('--library must be site or folder.');
    return {
      seed: wholeNumber(values, 'seed', 0),
      chapters: wholeNumber(values, 'chapters', FEWEST_CHAPTERS),
      kills: wholeNumber(values, 'kills', 0),
      library: values.library,
      fleet: wholeNumber(values, 'fleet', 0),
    };
  } catch (error) {
    console.error(`${error.message}\nUsage: ${USAGE}`);
    process.exit(2);
  }
}

export function commandFor(options) {
  const flags = Object.entries(options).map(([name, value]) => `--${name} ${value}`);
  return `npm run soak -- ${flags.join(' ')}`;
}

function wholeNumber(values, name, least) {
  const text = values[name];
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`--${name} must be a whole number from ${least}.`);
  return Number(text);
}
