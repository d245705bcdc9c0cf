import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { Controller, Get, Header, NotFoundException, Param, Res, StreamableFile } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Open } from '../api/api-key.guard.js';
import { unlessAbsent } from '../common/files/files.js';

// Tests run this file from its source, which lies outside the build.
const BUILD = new URL(import.meta.url.endsWith('.ts') ? '../../dist/dashboard/' : '../../dashboard/', import.meta.url);

const ASSET_NAME = /^[\w-]{1,100}\.(js|css|svg)$/;
const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  // Covers need the key, so they are fetched and shown as blobs. A preview's is a data: URL.
  "img-src 'self' blob: data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No text can become HTML, even by a mistake in the page.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

/** The dashboard's static files. They hold no data, so they need no key. */
@Open()
@ApiExcludeController()
@Controller()
export class PageController {
  @Get()
  @Header('content-security-policy', CONTENT_SECURITY_POLICY)
  @Header('referrer-policy', 'no-referrer')
  @Header('cache-control', 'no-cache')
  page(): Promise<StreamableFile> {
    return builtFile('index.html', 'The dashboard has not been built. Run "npm run build".');
  }

  /** An asset's name holds a hash of its content. */
  @Get('assets/:name')
  async asset(@Param('name') name: string, @Res({ passthrough: true }) reply: FastifyReply): Promise<StreamableFile> {
    const absence = 'The dashboard has no such file.';
    if (!ASSET_NAME.test(name)) throw new NotFoundException(absence);
    const file = await builtFile(`assets/${name}`, absence);
    reply.header('cache-control', 'public, max-age=31536000, immutable');
    return file;
  }
}

async function builtFile(path: string, absence: string): Promise<StreamableFile> {
  const bytes = await unlessAbsent(readFile(new URL(path, BUILD)), null);
  if (!bytes) throw new NotFoundException(absence);
  return new StreamableFile(bytes, { type: MEDIA_TYPES[extname(path)] });
}
