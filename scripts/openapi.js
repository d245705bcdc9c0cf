// Writes the built app's OpenAPI document, and the dashboard's types. With --check, fails if either has drifted.
import 'reflect-metadata';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { NestFactory } from '@nestjs/core';
import { format, resolveConfig } from 'prettier';
import { AppModule } from '../dist/src/app.module.js';
import { createHttpAdapter, describeApi } from '../dist/src/api/http-app.js';
import { Settings } from '../dist/src/config/settings.js';
import { toTypeScript } from './lib/api-types.js';
import { inProject } from './lib/project.js';

// A preview makes no providers, so no database is opened.
const options = { preview: true, logger: false, abortOnError: false };
const app = await NestFactory.create(AppModule.with(Settings.from({})), createHttpAdapter(), options);
const document = describeApi(app);

const files = {
  'docs/openapi.json': JSON.stringify(document),
  'dashboard/src/api/schema.ts': toTypeScript(document),
};

for (const [name, source] of Object.entries(files)) {
  const filepath = inProject(name);
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) {
    writeFileSync(filepath, text);
  } else if (!existsSync(filepath) || readFileSync(filepath, 'utf8') !== text) {
    console.error(`${name} is not what the API says. Run "npm run openapi", and commit the result.`);
    process.exitCode = 1;
  }
}
