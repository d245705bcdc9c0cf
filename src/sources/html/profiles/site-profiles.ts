import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { FinalError } from '../../../common/service-error.js';
import { codeOf, messageOf, oneLine } from '../../../common/text/text.js';
import { Settings } from '../../../config/settings.js';
import { AUTO_SOURCE } from '../../../limits/domain-limits.js';
import type { Profile } from './profile.js';
import { SHIPPED_PROFILES } from './shipped-profiles.js';

/** Notepad adds `.txt` unasked. */
const PROFILE_ENDING = /\.(?:ya?ml|json)(?:\.txt)?$/i;
const MAX_FILE_BYTES = 256 * 1024;

export interface ProfileProblem {
  /** Its name in the profiles folder, or the folder's path if that cannot be read. */
  file: string;
  message: string;
}

/** The shipped profiles and the operator's, which are read once, at start-up. */
@Injectable()
export class SiteProfiles implements OnModuleInit {
  readonly problems: ProfileProblem[] = [];
  private readonly logger = new Logger(SiteProfiles.name);
  private readonly own: Profile[] = [];

  constructor(private readonly settings: Settings) {}

  async onModuleInit(): Promise<void> {
    for (const file of await this.listFiles()) {
      try {
        this.add(await this.read(file));
      } catch (error) {
        this.report(file, error);
      }
    }
  }

  /** The operator's come first, so that they are recognised before the theme that they vary. */
  all(): Profile[] {
    return [...this.own, ...SHIPPED_PROFILES];
  }

  names(): string[] {
    return this.all().map(({ name }) => name);
  }

  /** The profile that the domain's `source` names, else the one that lists the domain. If none, the page must tell. */
  assignedTo(domain: string, choice: string): Profile | undefined {
    if (choice === AUTO_SOURCE) return this.own.find(({ domains }) => domains?.includes(domain));
    const chosen = this.all().find(({ name }) => name === choice);
    if (!chosen) throw new FinalError(`${domain} is set to the site profile "${choice}", which does not exist.`);
    return chosen;
  }

  private async listFiles(): Promise<string[]> {
    try {
      const names = await readdir(this.settings.siteProfilesPath);
      return names.filter((name) => PROFILE_ENDING.test(name) && !name.startsWith('.')).sort();
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') {
        this.report(
          this.settings.siteProfilesPath,
          `SITE_PROFILES_PATH must be a readable folder. ${messageOf(error)}`,
        );
      }
      return [];
    }
  }

  private async read(file: string): Promise<Profile> {
    const path = join(this.settings.siteProfilesPath, file);
    const found = await stat(path);
    if (!found.isFile() || found.size > MAX_FILE_BYTES) throw new Error('It must be a file of at most 256 KB.');
    // The YAML and HTML parsers are slow to load, and most servers have no file for them at start-up.
    const { parseProfile } = await import('./parse-profile.js');
    const defaultName = file.replace(PROFILE_ENDING, '').replace(/[^\p{L}\p{M}\d._]+/gu, '-');
    return parseProfile(await readFile(path), defaultName);
  }

  private add(profile: Profile): void {
    if (this.names().includes(profile.name)) throw new Error(`name is "${profile.name}", which another profile has.`);
    for (const domain of profile.domains ?? []) {
      const owner = this.assignedTo(domain, AUTO_SOURCE);
      if (owner) throw new Error(`domains has ${domain}, which the profile "${owner.name}" already lists.`);
    }
    this.own.push(profile);
  }

  private report(file: string, error: unknown): void {
    const message = oneLine(messageOf(error), 1000);
    this.problems.push({ file, message });
    this.logger.error(`The site profile ${file} is not used. ${message}`);
  }
}
