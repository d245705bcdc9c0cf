apiVersion: apps/v1
kind: Deployment
metadata:
  name: scraper-worker-api
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/component: api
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
          env:
            - { name: ROLE, value: api }
            # Named, so that a pod does not start without them, on a database and a key of its own.
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: scraper-worker, key: DATABASE_URL }
            - name: ADMIN_API_KEY
              valueFrom:
                secretKeyRef: { name: scraper-worker, key: ADMIN_API_KEY }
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
          # Requests still arrive for a moment after a pod is taken out of its Service.
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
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
          emptyDir: {}
        - name: library
          persistentVolumeClaim: { claimName: scraper-worker-library }
        - name: sites
          configMap: { name: scraper-worker-sites, optional: true }
        - name: tmp
          emptyDir: {}
