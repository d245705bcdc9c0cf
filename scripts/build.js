// Builds from scratch, whether or not anything changed.
import { build } from './lib/compiler.js';
import { ensureInstalled } from './lib/dependencies.js';

ensureInstalled({ development: true });
build();
