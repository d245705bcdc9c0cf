const PATHS = {
  calendar: 'M4 6h16v14H4zM4 11h16M8 3v5M16 3v5',
  overview: 'M3 12h4l3-8 4 16 3-8h4',
  series: 'M5 4h4v16H5zM9 7h4v13H9zM14.5 7.5l3.5-1 3.5 12.5-3.5 1z',
  review: 'M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 113.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.8h.01',
  domains: 'M12 3a9 9 0 100 18 9 9 0 000-18zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18',
  jobs: 'M4 8h16v11H4zM9 8V5h6v3M4 13h16',
  nightly: 'M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z',
  subscriptions: 'M6 17v-6a6 6 0 0112 0v6M4 17h16M10 21h4',
  transfer: 'M8 20V4L4 8M8 4l4 4M16 4v16l4-4M16 20l-4-4',
  workers: 'M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.01M8 16.5h.01',
  activity: 'M4 12a8 8 0 102.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2',
  keys: 'M8 12a4 4 0 100 8 4 4 0 000-8zM11 13l9-9M16.5 7.5l3 3',
  plus: 'M12 5v14M5 12h14',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  alert: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01',
  wait: 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2',
  search: 'M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5',
  close: 'M6 6l12 12M18 6L6 18',
  menu: 'M4 7h16M4 12h16M4 17h16',
  outside: 'M14 5h5v5M19 5l-8 8M10 6H5v13h13v-5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}
