/** The outcome of one check. `--json` prints it as it is. */
export interface Finding {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  message: string;
  remedy?: string;
}

export function ok(name: string, message: string): Finding {
  return { name, status: 'ok', message };
}

export function warning(name: string, message: string, remedy: string): Finding {
  return { name, status: 'warning', message, remedy };
}

export function failed(name: string, message: string, remedy: string): Finding {
  return { name, status: 'failed', message, remedy };
}
