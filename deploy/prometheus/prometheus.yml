# See docs/monitoring.md. Paths are relative to this file.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The rules and the Grafana dashboard know the job by this name.
  - job_name: scraper-worker
    authorization:
      # A key with the role `metrics`.
      credentials_file: scraper-worker.key
    static_configs:
      - targets: ['worker.example:3000']
