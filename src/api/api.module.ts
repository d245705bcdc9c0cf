import { Global, Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { AdminKeys } from './admin-keys.js';
import { ApiKeyGuard } from './api-key.guard.js';
import { ErrorFilter } from './error.filter.js';
import { NamedKeys } from './keys/named-keys.js';
import { InputPipe } from './validation.js';

/** The conventions that apply to every route: the key, checked input and the failure envelope. */
@Global()
@Module({
  providers: [
    AdminKeys,
    ApiKeyGuard,
    NamedKeys,
    { provide: APP_GUARD, useExisting: ApiKeyGuard },
    { provide: APP_PIPE, useClass: InputPipe },
    { provide: APP_FILTER, useClass: ErrorFilter },
  ],
  exports: [NamedKeys],
})
export class ApiModule {}
