apiVersion: v1
kind: Service
metadata:
  name: scraper-worker
spec:
  selector:
    app.kubernetes.io/component: api
  ports:
    - { name: http, port: 3000, targetPort: http }
