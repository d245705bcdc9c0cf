import { MADARA } from './madara.js';
import { MANGATHEMESIA } from './mangathemesia.js';
import { PIZZAREADER } from './pizzareader.js';
import type { Profile } from './profile.js';
import { ZEISTMANGA } from './zeistmanga.js';

/** In the order in which they are tried. */
export const SHIPPED_PROFILES: readonly Profile[] = [MADARA, MANGATHEMESIA, PIZZAREADER, ZEISTMANGA];

/** An operator's profile may take any other shipped name, since it may have had that name first. */
export const RESERVED_PROFILE_NAMES = [MADARA.name, MANGATHEMESIA.name];
