// Just enough PNG and ZIP to make pages and to read back what the product stored.
import { createCipheriv, createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync, inflateRawSync } from 'node:zlib';

/** A valid greyscale PNG of noise, the same for the same seed; about side² bytes. */
export function png(seed, side = 64, height = side) {
  const key = createHash('sha256').update(seed).digest();
  const pixels = createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(height * (side + 1)));
  for (let row = 0; row < height; row++) pixels[row * (side + 1)] = 0;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(side, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(pixels, { level: 0 })),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

function pngChunk(type, data) {
  const chunk = Buffer.alloc(data.length + 12);
  chunk.writeUInt32BE(data.length, 0);
  chunk.write(type, 4);
  data.copy(chunk, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), data.length + 8);
  return chunk;
}

/** `entries` is a list of `[name, Buffer]`, stored uncompressed. */
export function writeZip(entries) {
  const files = [];
  const directory = [];
  let offset = 0;
  for (const [name, data] of entries) {
    const nameBytes = Buffer.from(name);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(0x800, 2);
    shared.writeUInt16LE(0x21, 8);
    shared.writeUInt32LE(crc32(data), 10);
    shared.writeUInt32LE(data.length, 14);
    shared.writeUInt32LE(data.length, 18);
    shared.writeUInt16LE(nameBytes.length, 22);
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(offset, 10);
    files.push(Buffer.from('504b0304', 'hex'), shared, nameBytes, data);
    directory.push(Buffer.from('504b01021400', 'hex'), shared, tail, nameBytes);
    offset += 30 + nameBytes.length + data.length;
  }
  const end = Buffer.alloc(22);
  end.writeUInt32LE(0x06054b50, 0);
  end.writeUInt16LE(entries.length, 8);
  end.writeUInt16LE(entries.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...files, ...directory, end]);
}

/** A Map of name to content; throws on a damaged archive. */
export function readZip(zip) {
  const end = zip.lastIndexOf(Buffer.from('504b0506', 'hex'));
  if (end < 0) throw new Error('not a complete ZIP');
  const entries = new Map();
  let at = zip.readUInt32LE(end + 16);
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const nameLength = zip.readUInt16LE(at + 28);
    const name = zip.toString('utf8', at + 46, at + 46 + nameLength);
    const local = zip.readUInt32LE(at + 42);
    const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    const stored = zip.subarray(start, start + zip.readUInt32LE(at + 20));
    const data = zip.readUInt16LE(at + 10) === 8 ? inflateRawSync(stored) : stored;
    if (crc32(data) !== zip.readUInt32LE(at + 16)) throw new Error(`bad checksum in ${name}`);
    entries.set(name, data);
    at += 46 + nameLength + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return entries;
}

/** Every file below a folder, as a relative path. */
export function listFiles(folder) {
  if (!existsSync(folder)) return [];
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1));
}

/** What a library should not hold: all but archives, JSON, covers, and a hidden marker at its root. */
export const strayFiles = (folder) =>
  listFiles(folder).filter((path) => !/(\.cbz|\.json|cover\.\w+)$|^\.[^/]+(?<!\.part|\.tmp)$/.test(path));

/** Every CBZ below a folder, by chapter number. Pages come in plain name order, as the simplest reader shows them. */
export function readLibrary(folder) {
  const books = listFiles(folder)
    .filter((path) => path.endsWith('.cbz'))
    .map((path) => {
      const entries = readZip(readFileSync(join(folder, path)));
      const xml = entries.get('ComicInfo.xml')?.toString() ?? '';
      const field = (name) => xml.match(new RegExp(`<${name}>([^<]*)</${name}>`))?.[1];
      const names = [...entries.keys()].filter((name) => name !== 'ComicInfo.xml').sort();
      return {
        path,
        xml,
        field,
        names,
        number: Number(field('Number')),
        pages: names.map((name) => entries.get(name)),
      };
    });
  return books.sort((a, b) => a.number - b.number);
}

export const samePages = (got, expected) =>
  got.length === expected.length && got.every((page, i) => page.equals(expected[i]));
