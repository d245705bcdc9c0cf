import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { FinalError } from '../../../common/service-error.js';
import { codeOf, messageOf, oneLine } from '../../../common/text/text.js';
import { SECOND_MS } from '../../../common/time/clock.js';
import { Settings } from '../../../config/settings.js';
import { AUTO_SOURCE } from '../../../limits/domain-limits.js';
import type { Profile } from './profile.js';
import { RESERVED_PROFILE_NAMES, SHIPPED_PROFILES } from './shipped-profiles.js';

/** Notepad adds `.txt` unasked. */
const PROFILE_ENDING = /\.(?:ya?ml|json)(?:\.txt)?$/i;
const MAX_FILE_BYTES = 256 * 1024;
/** The folder is polled, because changes in a share or a container's mount raise no event. */
const POLL_MS = 2 * SECOND_MS;

export interface ProfileProblem {
  /** Its name in the profiles folder, or the folder's path if that cannot be read. */
  file: string;
  message: string;
}

/** What was last read from one file. */
interface ProfileFile {
  /** Its size and times. */
  stamp: string;
  /** Its latest good version. */
  profile?: Profile;
  problem?: string;
}

/** The shipped profiles and the operator's, which are read again when their files change. */
@Injectable()
export class SiteProfiles implements OnModuleInit, OnModuleDestroy {
  problems: ProfileProblem[] = [];
  private readonly logger = new Logger(SiteProfiles.name);
  private own: Profile[] = [];
  private files = new Map<string, ProfileFile>();
  private reloading = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(private readonly settings: Settings) {}

  async onModuleInit(): Promise<void> {
    await this.reload();
    this.timer = setTimeout(() => void this.reload().then(() => this.timer?.refresh()), POLL_MS).unref();
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Reads the files that have changed. Never fails: what is wrong is in `problems`. */
  reload(): Promise<void> {
    this.reloading = this.reloading.then(() => this.readFolder());
    return this.reloading;
  }

  /** The operator's come first, so that they are recognised before the theme that they vary. */
  all(): Profile[] {
    return [...this.own, ...SHIPPED_PROFILES.filter(({ name }) => !this.own.some((own) => own.name === name))];
  }

  named(name: string | undefined): Profile | undefined {
    return this.all().find((profile) => profile.name === name);
  }

  names(): string[] {
    return this.all().map(({ name }) => name);
  }

  /** The profile that the domain's `source` names, else the one that lists the domain. If none, the page must tell. */
  assignedTo(domain: string, choice: string): Profile | undefined {
    if (choice === AUTO_SOURCE) return this.own.find(({ domains }) => domains?.includes(domain));
    const chosen = this.named(choice);
    if (!chosen) throw new FinalError(`${domain} is set to the site profile "${choice}", which does not exist.`);
    return chosen;
  }

  private async readFolder(): Promise<void> {
    const folder = this.settings.siteProfilesPath;
    let names: string[] = [];
    try {
      names = await readdir(folder);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') {
        this.report([{ file: folder, message: `SITE_PROFILES_PATH must be a readable folder. ${messageOf(error)}` }]);
        return;
      }
    }
    const files = new Map<string, ProfileFile>();
    for (const name of names.filter((one) => PROFILE_ENDING.test(one) && !one.startsWith('.')).sort()) {
      files.set(name, await this.readIfChanged(name));
    }
    this.use(files);
  }

  /** A file that is spoilt while in use keeps its last good version, or its site would silently be read another way. */
  private async readIfChanged(name: string): Promise<ProfileFile> {
    const [path, before] = [join(this.settings.siteProfilesPath, name), this.files.get(name)];
    let stamp = '';
    try {
      const found = await stat(path);
      stamp = `${found.size} ${found.mtimeMs} ${found.ctimeMs}`;
      if (before?.stamp === stamp) return before;
      if (!found.isFile() || found.size > MAX_FILE_BYTES) throw new Error('It must be a file of at most 256 KB.');
      // The YAML and HTML parsers are slow to load, and most servers have no file for them at start-up.
      const { parseProfile } = await import('./parse-profile.js');
      const defaultName = name.replace(PROFILE_ENDING, '').replace(/[^\p{L}\p{M}\d._]+/gu, '-');
      return { stamp, profile: parseProfile(await readFile(path), defaultName) };
    } catch (error) {
      const stillUsed = before?.profile ? ' Its last good version stays in use until the next start.' : '';
      return { stamp, profile: before?.profile, problem: messageOf(error) + stillUsed };
    }
  }

  private use(files: Map<string, ProfileFile>): void {
    const [own, problems]: [Profile[], ProfileProblem[]] = [[], []];
    for (const [file, { profile, problem }] of files) {
      const clash = profile && clashOf(profile, own);
      if (profile && !clash) own.push(profile);
      const message = problem ?? clash;
      if (message) problems.push({ file, message });
    }
    [this.files, this.own] = [files, own];
    this.report(problems);
  }

  /** Each is logged once. */
  private report(problems: readonly ProfileProblem[]): void {
    const known = this.problems;
    this.problems = problems.map(({ file, message }) => ({ file, message: oneLine(message, 1000) }));
    for (const { file, message } of this.problems) {
      const isKnown = known.some((problem) => problem.file === file && problem.message === message);
      if (!isKnown) this.logger.error(`The site profile ${file} has a problem. ${message}`);
    }
  }
}

function clashOf({ name, domains = [] }: Profile, others: readonly Profile[]): string | undefined {
  if (RESERVED_PROFILE_NAMES.includes(name) || others.some((other) => other.name === name)) {
    return `name is "${name}", which another profile has.`;
  }
  for (const domain of domains) {
    const owner = others.find((other) => other.domains?.includes(domain));
    if (owner) return `domains has ${domain}, which the profile "${owner.name}" already lists.`;
  }
  return undefined;
}
