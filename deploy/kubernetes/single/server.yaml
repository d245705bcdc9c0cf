apiVersion: apps/v1
kind: Deployment
metadata:
  name: scraper-worker
spec:
  # Two servers must never share the SQLite file, not even during an update.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels:
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/component: server
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Keep this above SHUTDOWN_TIMEOUT_MS (8 seconds by default), so that chapters in flight can finish.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        # Or every start would walk the whole library.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: scraper-worker
          image: scraper-worker
          ports:
            - { name: http, containerPort: 3000 }
          envFrom:
            - configMapRef: { name: scraper-worker }
            - secretRef: { name: scraper-worker }
          # It listens only once its migrations are done, and they get ten minutes.
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 400Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /app/data }
            - { name: library, mountPath: /app/library }
            - { name: sites, mountPath: /app/sites, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: scraper-worker-data }
        - name: library
          persistentVolumeClaim: { claimName: scraper-worker-library }
        - name: sites
          configMap: { name: scraper-worker-sites, optional: true }
        - name: tmp
          emptyDir: {}
