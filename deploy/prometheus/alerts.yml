# Example rules; see docs/monitoring.md. Every process of a fleet reports the same gauges, hence `max` and `min`.
groups:
  - name: scraper-worker
    rules:
      - alert: WorkerUnreachable
        expr: up{job="scraper-worker"} == 0 or absent(up{job="scraper-worker"})
        for: 5m
        annotations:
          summary: scraper-worker does not answer Prometheus, or refuses its key.
      - alert: ServiceDown
        expr: min by (service) (scraper_worker_service_up{service!="publishing"}) == 0
        for: 10m
        annotations:
          summary: '{{ $labels.service }} is down or throttled. The dashboard has the cause.'
      - alert: PublishingLeftPaused
        expr: min(scraper_worker_service_up{service="publishing"}) == 0
        for: 12h
        annotations:
          summary: Publishing is still paused.
      - alert: DomainDown
        expr: min by (domain) (scraper_worker_domain_up) == 0
        for: 1h
        annotations:
          summary: '{{ $labels.domain }} is down. The dashboard has the cause.'
      - alert: ScansFailing
        expr: max by (domain) (scraper_worker_domain_failed_scans) > 0
        for: 1h
        annotations:
          summary: '{{ $value }} series on {{ $labels.domain }} cannot be scanned, so new chapters go unseen.'
      - alert: ReviewsOpen
        expr: max(scraper_worker_open_reviews) > 0
        for: 4h
        annotations:
          summary: '{{ $value }} review(s) wait for an answer on the dashboard.'
      - alert: ChaptersStalled
        expr: >
          max(scraper_worker_queue_oldest_age_seconds{queue="chapters"}) > 3600
          and sum(increase(scraper_worker_chapters_total[30m])) == 0
        for: 10m
        annotations:
          summary: Chapters are waiting, and none is getting through.
      - alert: ScansOverdue
        expr: max(scraper_worker_queue_oldest_age_seconds{queue="scans"}) > 3600
        for: 10m
        annotations:
          summary: A scan is more than an hour late.
      - alert: ChaptersStayFailed
        expr: max(scraper_worker_failed_chapters) > 0
        for: 6h
        annotations:
          summary: Chapters have not healed by themselves. Mend the cause, then retry them.
