# The folder library, which every API and worker must see.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: scraper-worker-library
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 100Gi }
