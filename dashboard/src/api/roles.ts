import { createContext, use } from 'react';
import type { Identity } from './schema';

export type Role = Identity['role'];

/** Each may do all that those before it may. */
const RANKS: Role[] = ['metrics', 'viewer', 'editor', 'admin'];

/** Undefined while the server has not said whose key it is. */
export const SignedIn = createContext<Identity | undefined>(undefined);

export const isAtLeast = (held: Role, needed: Role): boolean => RANKS.indexOf(held) >= RANKS.indexOf(needed);

export const useRole = (): Role => use(SignedIn)?.role ?? 'viewer';

/** Whether the key that is signed in has this role, or a higher one. */
export const useCan = (role: Role): boolean => isAtLeast(useRole(), role);
