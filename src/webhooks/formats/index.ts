import type { Format } from '../subscription.entity.js';
import { apprise } from './apprise.js';
import { discord } from './discord.js';
import type { ReceiverFormat } from './format.js';
import { gotify } from './gotify.js';
import { ntfy } from './ntfy.js';
import { standard } from './standard.js';
import { telegram } from './telegram.js';

export const RECEIVER_FORMATS: Record<Format, ReceiverFormat> = { standard, discord, ntfy, gotify, telegram, apprise };
