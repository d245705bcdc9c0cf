// Installs the packed product from the registry's newest dependencies, as a team would, and runs the package's tests there.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './lib/project.js';

const team = mkdtempSync(join(tmpdir(), 'scraper-worker-team-'));
const npm = (cwd, ...args) =>
  execFileSync('npm', args, { cwd, stdio: 'inherit', env: { ...process.env, INSTALLED_IN: team } });
try {
  npm(ROOT, 'pack', '--silent', '--pack-destination', team);
  const [tarball] = readdirSync(team);
  writeFileSync(join(team, 'package.json'), '{}');
  npm(team, 'install', `./${tarball}`, '@types/node');
  npm(ROOT, 'run', 'jest', '--', 'test/package.spec.ts');
} finally {
  rmSync(team, { recursive: true, force: true });
}
