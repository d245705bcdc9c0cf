#!/usr/bin/env node
import 'reflect-metadata';
import { StartupError } from './common/startup-error.js';
import { readEnvironment } from './config/environment.js';
import { Settings } from './config/settings.js';

try {
  const settings = Settings.from(readEnvironment());
  await (await import('./serve.js')).serve(settings);
} catch (error) {
  console.error(error instanceof StartupError ? error.message : error);
  process.exit(1);
}
