import protobuf from 'protobufjs/light.js';

/** 64 bits, which only text or the library's own type can hold. */
type SourceId = { toString(): string };

export interface BackupSeries {
  sourceId: SourceId;
  url: string;
  title: string;
  /** Each is a category's `order`. */
  categories: number[];
  isInLibrary: boolean;
  excludedGroups: string[];
}

export interface Backup {
  series: BackupSeries[];
  categories: { name: string; order: number }[];
  sources: { name: string; id: SourceId }[];
}

const one = (id: number, type: string, options?: object) => ({ id, type, options });
const many = (id: number, type: string) => ({ id, type, rule: 'repeated' });
// In version 3 of the format, a false that was written could not be told from one that was left out.
const message = (fields: protobuf.IType['fields']) => ({ edition: 'proto2', fields });

/** Only what is used. The rest, such as chapters and the fields that forks add, is passed over unread. */
const BACKUP = protobuf.Root.fromJSON({
  nested: {
    Backup: message({ series: many(1, 'Series'), categories: many(2, 'Category'), sources: many(101, 'Source') }),
    Series: message({
      sourceId: one(1, 'int64'),
      url: one(2, 'string'),
      title: one(3, 'string'),
      categories: many(17, 'int32'),
      isInLibrary: one(100, 'bool', { default: true }),
      excludedGroups: many(108, 'string'),
    }),
    Category: message({ name: one(1, 'string'), order: one(2, 'int32') }),
    Source: message({ name: one(1, 'string'), id: one(2, 'int64') }),
  },
}).lookupType('Backup');

/** Any run of a backup's whole fields is a backup itself, so a large one can be decoded in parts. */
export function decodeBackup(bytes: Buffer): Backup {
  return BACKUP.decode(bytes) as unknown as Backup;
}

/** How many of these bytes are whole fields. The rest is the start of a field that goes on. */
export function lengthOfWholeFields(bytes: Buffer): number {
  const reader = protobuf.Reader.create(bytes);
  let length = 0;
  try {
    while (length < bytes.length) {
      const tag = reader.uint32();
      length = reader.skipType(tag & 7, 0, tag >>> 3).pos;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return length;
}
