import type { INestApplicationContext } from '@nestjs/common';
import type { Settings } from '../config/settings.js';
import type { EntityClass } from '../database/reader.js';
import type { Additions } from '../runtime/additions.js';
import type { ExitCode } from './exit-codes.js';
import type { Output } from './output.js';

/** What commands need of the whole application. Each part is loaded when asked for, as most commands need none. */
export interface Product {
  additions: Additions;
  /** Starts the server, which then runs until a signal stops it. */
  serve(settings: Settings, options: { greets: boolean; additions?: Additions }): Promise<INestApplicationContext>;
  /** Ours, and the added ones. */
  entities(): Promise<EntityClass<object>[]>;
}

export interface Arguments {
  operands: string[];
  /** The options that take a value, by name. */
  values: Partial<Record<string, string>>;
  /** The options that take none. */
  switches: Set<string>;
}

export interface Invocation extends Arguments {
  output: Output;
  product: Product;
}

/** `serving` leaves the process running. */
export type Outcome = ExitCode | 'serving';

export interface Option {
  name: string;
  /** What its value is called in the help. Without one it is a switch. */
  value?: string;
  help: string;
}

export interface Command {
  name: string;
  summary: string;
  details?: string;
  operand?: { name: string; count: 'one' | 'one or more' | 'at most one' };
  options: Option[];
  /** Put off until the command runs, so that help and the remote commands start at once. */
  load(): Promise<{ run(invocation: Invocation): Promise<Outcome> }>;
}
