// Installs and builds, each only if needed. With --development, the test tools must be installed too.
import { build, isBuildCurrent } from './lib/compiler.js';
import { ensureInstalled } from './lib/dependencies.js';
import { isCheckout } from './lib/project.js';

if (isCheckout()) {
  ensureInstalled({ development: process.argv.includes('--development') || !isBuildCurrent() });
  // Asked again, because an install ends with a build.
  if (!isBuildCurrent()) build();
}
