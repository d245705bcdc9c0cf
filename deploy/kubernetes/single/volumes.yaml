# The database, its backups and pages in transit. SQLite needs a block device or a local disk, not NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: scraper-worker-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
---
# The folder library.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: scraper-worker-library
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 100Gi }
