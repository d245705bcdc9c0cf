import type { Role } from '../api/roles';

export const ROLE_NAMES: Record<Role, string> = {
  viewer: 'Viewer',
  editor: 'Editor',
  admin: 'Admin',
  metrics: 'Metrics',
};

export const ROLE_MEANINGS: Record<Role, string> = {
  viewer: 'Sees everything but keys, backups and secrets, and changes nothing.',
  editor: 'Adds and changes series, fetches chapters and answers reviews.',
  admin: 'Does everything, and can download every secret.',
  metrics: 'Reads only the metrics, as Prometheus does. It cannot use this dashboard.',
};
