import type { Command } from './command.js';

export const SERVE: Command = {
  name: 'serve',
  summary: 'Run the server, with its API and dashboard.',
  options: [],
  load: () => import('./serve.command.js'),
};

export const COMMANDS: Command[] = [
  SERVE,
  {
    name: 'demo',
    summary: 'Serve a few sample series, with no network.',
    details: 'It ignores your settings, keeps its files in demo-data/, and starts afresh each time.',
    options: [
      { name: 'port', value: 'PORT', help: "The dashboard's port: 3000, or a free one if that is taken." },
      { name: 'delay', value: 'MS', help: 'The time between two chapters: 2000.' },
    ],
    load: () => import('./demo/demo.command.js'),
  },
];
