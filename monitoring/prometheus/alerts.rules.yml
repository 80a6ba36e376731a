# Grafana's alert rules are made from these. After an edit, run `python monitoring/generate.py`.
# Those on atlasd_flagged_documents last until the documents recover or are accepted.
groups:
  - name: atlasd.quality
    rules:
      - alert: AtlasdFidelityLow
        expr: atlasd_flagged_documents{flag=~"low_fidelity|low_structure"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Pages differ from their references.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasdfidelitylow

      # The second part silences it once the pages that fell under the minimum are accepted.
      - alert: AtlasdFidelityDropped
        expr: |-
          quantile_over_time(0.5, atlasd_fidelity_mean_ratio[6h]) - atlasd_fidelity_mean_ratio > 0.01
          unless ignoring (flag) (
            max_over_time(atlasd_flagged_documents{flag="low_fidelity"}[6h]) > 0
            and atlasd_flagged_documents{flag="low_fidelity"} == 0
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A source's mean fidelity has fallen.
          description: >-
            The mean fidelity of {{ $labels.source }} is {{ $value | humanizePercentage }} under its
            median of the last six hours. `atlasd fidelity --source {{ $labels.source }} --diff`
            shows the words.
          runbook_url: docs/runbook.md#atlasdfidelitydropped

      - alert: AtlasdReferencesLost
        expr: atlasd_flagged_documents{flag="reference_lost"} > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Pages have lost their references, and are no longer measured.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasdreferenceslost

      - alert: AtlasdDrift
        expr: atlasd_flagged_documents{flag=~"theme_drift|metadata_lost|boilerplate|repeated_text"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A site's layout has changed under its rules.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasddrift

      - alert: AtlasdContentDamaged
        expr: atlasd_flagged_documents{flag=~"content_lost|little_kept|placeholder_page|garbled_text"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Text is missing or unreadable.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasdcontentdamaged

      - alert: AtlasdDamageWidespread
        expr: |-
          (atlasd_flagged_documents{flag=~"low_fidelity|content_lost|little_kept|placeholder_page|garbled_text"} >= 5)
          / ignoring (flag) group_left () source:atlasd_files_with_text:sum > 0.25
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: Over a quarter of a source is damaged.
          description: >-
            {{ $value | humanizePercentage }} of {{ $labels.source }} is flagged {{ $labels.flag }}.
            `atlasd files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the
            evidence.
          runbook_url: docs/runbook.md#atlasddamagewidespread

      - alert: AtlasdPageAnomalies
        expr: atlasd_flagged_documents{flag=~"empty_pages|page_outlier|unread_pages|doubtful_pages"} > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Paged documents have empty, odd or unread pages.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasdpageanomalies

      # A page that became a redirect stub is withdrawn, so it can carry no flag.
      - alert: AtlasdDocumentsDropped
        expr: |-
          atlasd_files{state="skipped"} - min_over_time(atlasd_files{state="skipped"}[6h]) > 0
          and ignoring (state) (
            atlasd_files{state="indexed"} < 0.75 * max_over_time(atlasd_files{state="indexed"}[6h])
          )
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Many documents have turned into files that are skipped.
          description: >-
            {{ $labels.source }} has lost over a quarter of its documents, and skips {{ $value }}
            more files. `atlasd files --source {{ $labels.source }} --state skipped` says why.
          runbook_url: docs/runbook.md#atlasddocumentsdropped

      - alert: AtlasdFilesNeedAttention
        expr: atlasd_flagged_documents{flag=~"broken_front_matter|unclear_date|sensitive_path"} > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Files have a mistake that only their author can mend.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are flagged {{ $labels.flag }}. `atlasd
            files --source {{ $labels.source }} --flag {{ $labels.flag }}` gives the evidence.
          runbook_url: docs/runbook.md#atlasdfilesneedattention

  - name: atlasd.parsing
    rules:
      - alert: AtlasdParseSuccessRateLow
        expr: |-
          source:atlasd_parse_success:ratio_increase1h < 0.9
          and source:atlasd_parse_failures:increase1h >= 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Many parses fail.
          description: >-
            In the last hour {{ $value | humanizePercentage }} of the parses of {{ $labels.source }}
            succeeded. `atlasd status` leads to the files.
          runbook_url: docs/runbook.md#atlasdparsesuccessratelow

      - alert: AtlasdFilesFailing
        expr: atlasd_files{state=~"failed|stale"} > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The newest version of some files is not served.
          description: >-
            {{ $value }} files of {{ $labels.source }} are {{ $labels.state }}. `atlasd files
            --source {{ $labels.source }} --state {{ $labels.state }}` says why.
          runbook_url: docs/runbook.md#atlasdfilesfailing

      - alert: AtlasdRecordsWithheld
        expr: atlasd_flagged_documents{flag="records_withheld"} > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Records are not served, because their access tags are unknown.
          description: >-
            {{ $value }} files of {{ $labels.source }} are served only in part. `atlasd files
            --source {{ $labels.source }} --flag records_withheld` names the records.
          runbook_url: docs/runbook.md#atlasdrecordswithheld

      - alert: AtlasdOcrBacklog
        expr: atlasd_files{state="needs_ocr"} > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Scans are waiting for OCR.
          description: >-
            {{ $value }} files of {{ $labels.source }} have no text without OCR. `atlasd files
            --source {{ $labels.source }} --state needs_ocr` lists them.
          runbook_url: docs/runbook.md#atlasdocrbacklog

  - name: atlasd.daemon
    rules:
      - alert: AtlasdSourceDown
        expr: atlasd_source_up == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A source's folder cannot be read.
          description: >-
            {{ $labels.source }} is served as it last was. `atlasd status` names the cause.
          runbook_url: docs/runbook.md#atlasdsourcedown

      - alert: AtlasdSweepOverdue
        expr: |-
          time() - atlasd_last_sweep_success_timestamp_seconds
          > ignoring (source) group_left () 3 * atlasd_sweep_interval_seconds + 300
          and atlasd_source_up == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A source has not been looked through for too long.
          description: >-
            The last full sweep of {{ $labels.source }} was {{ $value | humanizeDuration }} ago, so
            changes may be missed. `atlasd status` names the cause.
          runbook_url: docs/runbook.md#atlasdsweepoverdue

      - alert: AtlasdQueueStuck
        expr: |-
          atlasd_pending_files > 0
          and changes(atlasd_pending_files[15m]) == 0
          and sum without (format) (increase(atlasd_parses_total[15m])) == 0
          and atlasd_source_up == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Files are waiting, and none is finished.
          description: >-
            {{ $value }} files of {{ $labels.source }} have been waiting with no progress.
          runbook_url: docs/runbook.md#atlasdqueuestuck

      - alert: AtlasdDeletionsHeld
        expr: atlasd_held_deletions > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Many files are gone, and their deletion awaits a decision.
          description: >-
            {{ $value }} documents of {{ $labels.source }} are still served without their files.
            `atlasd deletions --source {{ $labels.source }}` lists them.
          runbook_url: docs/runbook.md#atlasddeletionsheld

      - alert: AtlasdReloadFailed
        expr: atlasd_config_last_reload_successful == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The config or a rule file has a mistake.
          description: >-
            {{ $labels.instance }} runs on its last good rules, and would not start again. `atlasd
            check` names the file and line.
          runbook_url: docs/runbook.md#atlasdreloadfailed

      - alert: AtlasdStoreUnwritable
        expr: atlasd_store_writable == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The store cannot be written.
          description: >-
            {{ $labels.instance }} takes in no changes. Its log names the cause.
          runbook_url: docs/runbook.md#atlasdstoreunwritable

      - alert: AtlasdPurgeOverdue
        expr: atlasd_purge_overdue_seconds > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Deleted or newly redacted text is still on the disk.
          description: >-
            {{ $labels.instance }} no longer serves that text, but cannot purge it from the store.
          runbook_url: docs/runbook.md#atlasdpurgeoverdue

      - alert: AtlasdClusterUnavailable
        expr: atlasd_cluster_workers == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The Dask cluster takes no work.
          description: >-
            {{ $labels.instance }} cannot reach its scheduler, or has no worker that it may use, so
            new files wait. Its log names the cause.
          runbook_url: docs/runbook.md#atlasdclusterunavailable

      - alert: AtlasdClusterWorkersRefused
        expr: atlasd_cluster_refused_workers > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Dask workers get no files.
          description: >-
            {{ $labels.instance }} refuses {{ $value }} of its workers. Its log says what differs
            on each.
          runbook_url: docs/runbook.md#atlasdclusterworkersrefused

      - alert: AtlasdDown
        expr: up{job=~".*atlasd.*"} == 0 or absent(up{job=~".*atlasd.*"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: atlasd does not answer.
          description: >-
            Prometheus cannot scrape atlasd {{ $labels.instance }}, so no other alert can fire.
          runbook_url: docs/runbook.md#atlasddown
