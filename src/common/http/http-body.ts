import { pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { z } from 'zod';
import { badReply, type Service } from '../service-error.js';

export const COMPRESSED = { 'accept-encoding': 'gzip, br' };

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export function decompressed(body: AsyncIterable<Buffer>, encoding: unknown): AsyncIterable<Buffer> {
  const decompressor = DECOMPRESSORS.get(String(encoding).toLowerCase());
  // Errors reach the reader through the returned stream.
  return decompressor ? pipeline(body, decompressor(), () => undefined) : body;
}

/** Reads to the end, or stops once `enoughBytes` have come. */
export async function readBytes(body: AsyncIterable<Buffer>, enoughBytes = Infinity): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes >= enoughBytes) break;
  }
  return Buffer.concat(chunks);
}

/** @throws ServiceError that names the field, if the body is not what `contract` says. */
export function parseJson<Reply>(service: Service, body: Buffer, contract: z.ZodType<Reply>): Reply {
  const text = body.toString().trim();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw badReply(service, text.startsWith('<') ? 'it is HTML, not JSON.' : 'it is not JSON.');
  }
  const { success, data, error } = contract.safeParse(json);
  if (success) return data;
  const [issue] = error.issues;
  throw badReply(service, `${issue?.path.join('.') || 'the body'}: ${issue?.message ?? 'invalid'}.`);
}
