import { createServer } from 'node:net';

/** Why a server could not listen there; null if it could. */
export function listeningProblem(host: string, port: number): Promise<Error | null> {
  return new Promise((answer) => {
    const probe = createServer((socket) => socket.destroy()).on('error', answer);
    probe.listen(port, host, () => probe.close(() => answer(null)));
  });
}
