// Loaded into a server, which then dies just before its nth rename of an archive.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { rename } = fs.promises;
let left = Number(process.env.KILL_AT_RENAME);
fs.promises.rename = (from, to) => {
  if (to.endsWith('.cbz') && --left === 0) process.kill(process.pid, 'SIGKILL');
  return rename(from, to);
};
syncBuiltinESMExports();
