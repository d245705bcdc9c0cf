// What a process has used so far, from Linux's /proc.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

export const lacksProc = () => (existsSync('/proc/self/stat') ? undefined : "it needs Linux's /proc");

export function peakMemoryMb({ pid }) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  // Some sandboxes keep no peak.
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(status) ?? /VmRSS:\s+(\d+)/.exec(status);
  return Math.round(kilobytes / 1024);
}

/** User and system time, of all its threads. */
export function cpuMs({ pid }) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fieldsAfterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [userTicks, systemTicks] = fieldsAfterName.slice(11, 13).map(Number);
  const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));
  return ((userTicks + systemTicks) * 1000) / ticksPerSecond;
}

/** What it has handed to the system to write, to files and sockets alike. */
export function writtenBytes({ pid }) {
  return Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))[1]);
}
