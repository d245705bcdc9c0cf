// npm runs this after installing a checkout's dependencies, which includes an install from a git URL.
import { existsSync } from 'node:fs';
import { BUNDLER, COMPILER, build, isBuildCurrent } from './lib/compiler.js';
import { isCheckout } from './lib/project.js';

// `npm install --omit=dev` brings no compiler, and must still succeed.
if (isCheckout() && [COMPILER, BUNDLER].every(existsSync) && !isBuildCurrent()) build();
