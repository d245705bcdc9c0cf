import { Injectable } from '@nestjs/common';
import { Settings } from './settings.js';

/** The process's variables over those of `.env`, for a module's own settings. */
@Injectable()
export class Environment {
  constructor(private readonly settings: Settings) {}

  /** Trimmed. Undefined if it is not set, or empty. */
  get(name: string): string | undefined {
    // Names in `.env` are read in capitals, however they are written.
    return this.settings.variable(name) ?? this.settings.variable(name.toUpperCase());
  }
}
