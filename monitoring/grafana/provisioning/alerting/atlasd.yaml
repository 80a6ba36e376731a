# Written by monitoring/generate.py from prometheus/*.rules.yml. Do not edit.
apiVersion: 1
groups:
- name: atlasd.quality
  orgId: 1
  folder: atlasd
  interval: 1m
  rules:
  - uid: atlasd-fidelity-low
    title: AtlasdFidelityLow
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag=~"low_fidelity|low_structure"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Pages differ from their references.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasdfidelitylow
  - uid: atlasd-fidelity-dropped
    title: AtlasdFidelityDropped
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: quantile_over_time(0.5, atlasd_fidelity_mean_ratio[6h]) - atlasd_fidelity_mean_ratio > 0.01
          unless ignoring (flag) ( max_over_time(atlasd_flagged_documents{flag="low_fidelity"}[6h]) >
          0 and atlasd_flagged_documents{flag="low_fidelity"} == 0 )
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 10m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: A source's mean fidelity has fallen.
      description: The mean fidelity of {{ $labels.source }} is {{ $values.A.Value | humanizePercentage
        }} under its median of the last six hours. `atlasd fidelity --source {{ $labels.source }} --diff`
        shows the words.
      runbook_url: docs/runbook.md#atlasdfidelitydropped
  - uid: atlasd-references-lost
    title: AtlasdReferencesLost
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag="reference_lost"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Pages have lost their references, and are no longer measured.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasdreferenceslost
  - uid: atlasd-drift
    title: AtlasdDrift
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag=~"theme_drift|metadata_lost|boilerplate|repeated_text"} >
          0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: A site's layout has changed under its rules.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasddrift
  - uid: atlasd-content-damaged
    title: AtlasdContentDamaged
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag=~"content_lost|little_kept|placeholder_page|garbled_text"}
          > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Text is missing or unreadable.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasdcontentdamaged
  - uid: atlasd-damage-widespread
    title: AtlasdDamageWidespread
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: (atlasd_flagged_documents{flag=~"low_fidelity|content_lost|little_kept|placeholder_page|garbled_text"}
          >= 5) / ignoring (flag) group_left () (sum without (state) (atlasd_files{state=~"indexed|duplicate|stale"}))
          > 0.25
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: Over a quarter of a source is damaged.
      description: '{{ $values.A.Value | humanizePercentage }} of {{ $labels.source }} is flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasddamagewidespread
  - uid: atlasd-page-anomalies
    title: AtlasdPageAnomalies
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag=~"empty_pages|page_outlier|unread_pages|doubtful_pages"} >
          0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Paged documents have empty, odd or unread pages.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasdpageanomalies
  - uid: atlasd-documents-dropped
    title: AtlasdDocumentsDropped
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_files{state="skipped"} - min_over_time(atlasd_files{state="skipped"}[6h]) > 0 and
          ignoring (state) ( atlasd_files{state="indexed"} < 0.75 * max_over_time(atlasd_files{state="indexed"}[6h])
          )
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 10m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: Many documents have turned into files that are skipped.
      description: '{{ $labels.source }} has lost over a quarter of its documents, and skips {{ $values.A.Value
        }} more files. `atlasd files --source {{ $labels.source }} --state skipped` says why.'
      runbook_url: docs/runbook.md#atlasddocumentsdropped
  - uid: atlasd-files-need-attention
    title: AtlasdFilesNeedAttention
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag=~"broken_front_matter|unclear_date|sensitive_path"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 1h
    noDataState: OK
    execErrState: Error
    labels:
      severity: info
    annotations:
      summary: Files have a mistake that only their author can mend.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are flagged {{ $labels.flag
        }}. `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.'
      runbook_url: docs/runbook.md#atlasdfilesneedattention
- name: atlasd.parsing
  orgId: 1
  folder: atlasd
  interval: 1m
  rules:
  - uid: atlasd-parse-success-rate-low
    title: AtlasdParseSuccessRateLow
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: (1 - (sum without (format, reason) (increase(atlasd_parse_failures_total{reason!="needs_ocr"}[1h])))
          / ( sum without (format) (increase(atlasd_parses_total[1h])) - sum without (format, reason)
          (increase(atlasd_parse_failures_total{reason="needs_ocr"}[1h])) > 0 )) < 0.9 and (sum without
          (format, reason) (increase(atlasd_parse_failures_total{reason!="needs_ocr"}[1h]))) >= 3
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 10m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Many parses fail.
      description: In the last hour {{ $values.A.Value | humanizePercentage }} of the parses of {{ $labels.source
        }} succeeded. `atlasd status` leads to the files.
      runbook_url: docs/runbook.md#atlasdparsesuccessratelow
  - uid: atlasd-files-failing
    title: AtlasdFilesFailing
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_files{state=~"failed|stale"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: The newest version of some files is not served.
      description: '{{ $values.A.Value }} files of {{ $labels.source }} are {{ $labels.state }}. `atlasd
        files --source {{ $labels.source }} --state {{ $labels.state }}` says why.'
      runbook_url: docs/runbook.md#atlasdfilesfailing
  - uid: atlasd-records-withheld
    title: AtlasdRecordsWithheld
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_flagged_documents{flag="records_withheld"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Records are not served, because their access tags are unknown.
      description: '{{ $values.A.Value }} files of {{ $labels.source }} are served only in part. `atlasd
        files --source {{ $labels.source }} --flag records_withheld` names the records.'
      runbook_url: docs/runbook.md#atlasdrecordswithheld
  - uid: atlasd-ocr-backlog
    title: AtlasdOcrBacklog
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_files{state="needs_ocr"} > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 1h
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Scans are waiting for OCR.
      description: '{{ $values.A.Value }} files of {{ $labels.source }} have no text without OCR. `atlasd
        files --source {{ $labels.source }} --state needs_ocr` lists them.'
      runbook_url: docs/runbook.md#atlasdocrbacklog
- name: atlasd.daemon
  orgId: 1
  folder: atlasd
  interval: 1m
  rules:
  - uid: atlasd-source-down
    title: AtlasdSourceDown
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_source_up == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: A source's folder cannot be read.
      description: '{{ $labels.source }} is served as it last was. `atlasd status` names the cause.'
      runbook_url: docs/runbook.md#atlasdsourcedown
  - uid: atlasd-sweep-overdue
    title: AtlasdSweepOverdue
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: time() - atlasd_last_sweep_success_timestamp_seconds > ignoring (source) group_left () 3
          * atlasd_sweep_interval_seconds + 300 and atlasd_source_up == 1
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 10m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: A source has not been looked through for too long.
      description: The last full sweep of {{ $labels.source }} was {{ $values.A.Value | humanizeDuration
        }} ago, so changes may be missed. `atlasd status` names the cause.
      runbook_url: docs/runbook.md#atlasdsweepoverdue
  - uid: atlasd-queue-stuck
    title: AtlasdQueueStuck
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_pending_files > 0 and changes(atlasd_pending_files[15m]) == 0 and sum without (format)
          (increase(atlasd_parses_total[15m])) == 0 and atlasd_source_up == 1
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 30m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Files are waiting, and none is finished.
      description: '{{ $values.A.Value }} files of {{ $labels.source }} have been waiting with no progress.'
      runbook_url: docs/runbook.md#atlasdqueuestuck
  - uid: atlasd-deletions-held
    title: AtlasdDeletionsHeld
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_held_deletions > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Many files are gone, and their deletion awaits a decision.
      description: '{{ $values.A.Value }} documents of {{ $labels.source }} are still served without their
        files. `atlasd deletions --source {{ $labels.source }}` lists them.'
      runbook_url: docs/runbook.md#atlasddeletionsheld
  - uid: atlasd-reload-failed
    title: AtlasdReloadFailed
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_config_last_reload_successful == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: The config or a rule file has a mistake.
      description: '{{ $labels.instance }} runs on its last good rules, and would not start again. `atlasd
        check` names the file and line.'
      runbook_url: docs/runbook.md#atlasdreloadfailed
  - uid: atlasd-store-unwritable
    title: AtlasdStoreUnwritable
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_store_writable == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: The store cannot be written.
      description: '{{ $labels.instance }} takes in no changes. Its log names the cause.'
      runbook_url: docs/runbook.md#atlasdstoreunwritable
  - uid: atlasd-purge-overdue
    title: AtlasdPurgeOverdue
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_purge_overdue_seconds > 600
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Deleted or newly redacted text is still on the disk.
      description: '{{ $labels.instance }} no longer serves that text, but cannot purge it from the store.'
      runbook_url: docs/runbook.md#atlasdpurgeoverdue
  - uid: atlasd-cluster-unavailable
    title: AtlasdClusterUnavailable
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_cluster_workers == 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: The Dask cluster takes no work.
      description: '{{ $labels.instance }} cannot reach its scheduler, or has no worker that it may use,
        so new files wait. Its log names the cause.'
      runbook_url: docs/runbook.md#atlasdclusterunavailable
  - uid: atlasd-cluster-workers-refused
    title: AtlasdClusterWorkersRefused
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: atlasd_cluster_refused_workers > 0
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 15m
    noDataState: OK
    execErrState: Error
    labels:
      severity: warning
    annotations:
      summary: Dask workers get no files.
      description: '{{ $labels.instance }} refuses {{ $values.A.Value }} of its workers. Its log says
        what differs on each.'
      runbook_url: docs/runbook.md#atlasdclusterworkersrefused
  - uid: atlasd-down
    title: AtlasdDown
    condition: B
    data:
    - refId: A
      datasourceUid: atlasd-prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: A
        expr: up{job=~".*atlasd.*"} == 0 or absent(up{job=~".*atlasd.*"})
        instant: true
        range: false
    - refId: B
      datasourceUid: __expr__
      relativeTimeRange:
        from: 0
        to: 0
      model:
        refId: B
        type: math
        expression: is_number($A) || is_nan($A) || is_inf($A)
    for: 5m
    noDataState: OK
    execErrState: Error
    labels:
      severity: critical
    annotations:
      summary: atlasd does not answer.
      description: Prometheus cannot scrape atlasd {{ $labels.instance }}, so no other alert can fire.
      runbook_url: docs/runbook.md#atlasddown
