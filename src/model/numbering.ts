export const NUMBERINGS = ['as_listed', 'continuous', 'position'] as const;
export const EXTRAS = ['skip', 'between'] as const;
export const UPGRADES = ['never', 'preferred', 'any'] as const;

export type Numbering = (typeof NUMBERINGS)[number];
export type Extras = (typeof EXTRAS)[number];
export type Upgrade = (typeof UPGRADES)[number];
