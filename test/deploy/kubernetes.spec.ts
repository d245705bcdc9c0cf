// What a cluster cannot check: that the manifests fit this server.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { Settings } from '../../src/config/settings.js';
import { startApp } from '../support/app.js';

const SECRET = { DATABASE_URL: 'postgres://scraper@db.example/scraper', ADMIN_API_KEY: 'k'.repeat(32) };

describe.each([
  { name: 'single', roles: ['all'] },
  { name: 'fleet', roles: ['api', 'worker'] },
])('the $name manifests', ({ name, roles }) => {
  const folder = new URL(`../../deploy/kubernetes/${name}/`, import.meta.url);
  const read = (file) => parseAllDocuments(readFileSync(new URL(file, folder), 'utf8')).map((one) => one.toJS());
  const [kustomization] = read('kustomization.yaml');
  const objects = kustomization.resources.flatMap(read);
  const pods = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template);

  function settingsOf({ spec }) {
    const shared = kustomization.configMapGenerator[0].literals.map((line) => line.split('='));
    const own = (spec.containers[0].env ?? []).map((one) => [one.name, one.value ?? SECRET[one.name]]);
    return Settings.from(Object.fromEntries([...shared, ...own]));
  }

  it('are all applied', () => {
    expect([...kustomization.resources, 'kustomization.yaml'].sort()).toEqual(readdirSync(folder).sort());
  });

  it('give each pod settings that it takes, its port, and time to stop', () => {
    expect(pods.map((pod) => settingsOf(pod).role)).toEqual(roles);
    for (const pod of pods) {
      const { port, shutdownTimeoutMs } = settingsOf(pod);
      expect(pod.spec.containers[0].ports).toEqual([{ name: 'http', containerPort: port }]);
      expect(pod.spec.terminationGracePeriodSeconds * 1000).toBeGreaterThan(shutdownTimeoutMs);
    }
  });

  it('send requests only to pods that serve the API', () => {
    const { selector } = objects.find(({ kind }) => kind === 'Service').spec;
    const chosen = pods.filter(({ metadata }) =>
      Object.entries(selector).every(([label, value]) => metadata.labels[label] === value),
    );
    expect(chosen.map((pod) => settingsOf(pod).role)).toEqual([roles[0]]);
  });

  it('probe routes that answer without a key', async () => {
    const app = await startApp();
    for (const { spec } of pods) {
      const [{ startupProbe, livenessProbe, readinessProbe }] = spec.containers;
      for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe]) {
        expect(await app.call('GET', httpGet.path, undefined, {})).toMatchObject({
          status: 200,
          json: { status: 'ok' },
        });
      }
    }
  });
});
