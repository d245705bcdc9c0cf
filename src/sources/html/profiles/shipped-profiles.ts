import { MADARA } from './madara.js';
import { MANGATHEMESIA } from './mangathemesia.js';
import type { Profile } from './profile.js';

export const SHIPPED_PROFILES: readonly Profile[] = [MADARA, MANGATHEMESIA];
