# APIs and workers, on a PostgreSQL of yours. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: scraper-worker
labels:
  - pairs:
      app.kubernetes.io/name: scraper-worker
    includeSelectors: true
resources: [api.yaml, worker.yaml, service.yaml, volumes.yaml]
images:
  # Build the Dockerfile, and push it to a registry of yours.
  - name: scraper-worker
    newName: registry.example/scraper-worker
    newTag: your-tag
configMapGenerator:
  # Any of docs/settings.md. Keys and passwords go in the Secret.
  - name: scraper-worker
    literals:
      - API_URL=http://scraper-worker.scraper-worker.svc:3000
      - SITE_PROFILES_PATH=/app/sites
      - TZ=UTC
