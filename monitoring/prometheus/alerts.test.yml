# Written by monitoring/generate.py from prometheus/*.rules.yml. Do not edit.
rule_files:
- recording.rules.yml
- alerts.rules.yml
evaluation_interval: 5m
group_eval_order:
- atlasd.rules
- atlasd.quality
- atlasd.parsing
- atlasd.daemon
tests:
- name: AtlasdFidelityLow fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="low_structure"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFidelityLow
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: low_structure
        severity: warning
      exp_annotations:
        summary: Pages differ from their references.
        description: 3 documents of docs are flagged low_structure. `atlasd files --source docs --flag
          low_structure` gives the evidence.
        runbook_url: docs/runbook.md#atlasdfidelitylow
- name: AtlasdFidelityLow stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="low_structure"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFidelityLow
    exp_alerts: []
- name: AtlasdFidelityDropped fires
  interval: 1m
  input_series:
  - series: atlasd_fidelity_mean_ratio{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x59 0.96+0x30
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="low_fidelity"}
    values: 0+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFidelityDropped
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: warning
      exp_annotations:
        summary: A source's mean fidelity has fallen.
        description: The mean fidelity of docs is 4% under its median of the last six hours. `atlasd fidelity
          --source docs --diff` shows the words.
        runbook_url: docs/runbook.md#atlasdfidelitydropped
- name: AtlasdFidelityDropped stays quiet
  interval: 1m
  input_series:
  - series: atlasd_fidelity_mean_ratio{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x59 0.9+0x30
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="low_fidelity"}
    values: 0+0x59 4+0x10 0+0x20
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFidelityDropped
    exp_alerts: []
- name: AtlasdReferencesLost fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="reference_lost"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdReferencesLost
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: reference_lost
        severity: warning
      exp_annotations:
        summary: Pages have lost their references, and are no longer measured.
        description: 3 documents of docs are flagged reference_lost. `atlasd files --source docs --flag
          reference_lost` gives the evidence.
        runbook_url: docs/runbook.md#atlasdreferenceslost
- name: AtlasdReferencesLost stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="reference_lost"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdReferencesLost
    exp_alerts: []
- name: AtlasdDrift fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="boilerplate"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDrift
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: boilerplate
        severity: warning
      exp_annotations:
        summary: A site's layout has changed under its rules.
        description: 3 documents of docs are flagged boilerplate. `atlasd files --source docs --flag boilerplate`
          gives the evidence.
        runbook_url: docs/runbook.md#atlasddrift
- name: AtlasdDrift stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="boilerplate"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDrift
    exp_alerts: []
- name: AtlasdContentDamaged fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="garbled_text"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdContentDamaged
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: garbled_text
        severity: warning
      exp_annotations:
        summary: Text is missing or unreadable.
        description: 3 documents of docs are flagged garbled_text. `atlasd files --source docs --flag
          garbled_text` gives the evidence.
        runbook_url: docs/runbook.md#atlasdcontentdamaged
- name: AtlasdContentDamaged stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="garbled_text"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdContentDamaged
    exp_alerts: []
- name: AtlasdDamageWidespread fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="content_lost"}
    values: 50+0x90
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="indexed"}
    values: 60+0x90
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="stale"}
    values: 40+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDamageWidespread
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: content_lost
        severity: critical
      exp_annotations:
        summary: Over a quarter of a source is damaged.
        description: 50% of docs is flagged content_lost. `atlasd files --source docs --flag content_lost`
          gives the evidence.
        runbook_url: docs/runbook.md#atlasddamagewidespread
- name: AtlasdDamageWidespread stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="content_lost"}
    values: 50+0x90
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="indexed"}
    values: 1000+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDamageWidespread
    exp_alerts: []
- name: AtlasdPageAnomalies fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="empty_pages"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdPageAnomalies
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: empty_pages
        severity: warning
      exp_annotations:
        summary: Paged documents have empty, odd or unread pages.
        description: 3 documents of docs are flagged empty_pages. `atlasd files --source docs --flag empty_pages`
          gives the evidence.
        runbook_url: docs/runbook.md#atlasdpageanomalies
- name: AtlasdPageAnomalies stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="empty_pages"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdPageAnomalies
    exp_alerts: []
- name: AtlasdDocumentsDropped fires
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="indexed"}
    values: 100+0x59 20+0x30
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="skipped"}
    values: 2+0x59 82+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDocumentsDropped
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        state: skipped
        severity: critical
      exp_annotations:
        summary: Many documents have turned into files that are skipped.
        description: docs has lost over a quarter of its documents, and skips 80 more files. `atlasd files
          --source docs --state skipped` says why.
        runbook_url: docs/runbook.md#atlasddocumentsdropped
- name: AtlasdDocumentsDropped stays quiet
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="indexed"}
    values: 100+0x59 20+0x30
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="skipped"}
    values: 2+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDocumentsDropped
    exp_alerts: []
- name: AtlasdFilesNeedAttention fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="unclear_date"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFilesNeedAttention
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: unclear_date
        severity: info
      exp_annotations:
        summary: Files have a mistake that only their author can mend.
        description: 3 documents of docs are flagged unclear_date. `atlasd files --source docs --flag
          unclear_date` gives the evidence.
        runbook_url: docs/runbook.md#atlasdfilesneedattention
- name: AtlasdFilesNeedAttention stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="unclear_date"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFilesNeedAttention
    exp_alerts: []
- name: AtlasdParseSuccessRateLow fires
  interval: 1m
  input_series:
  - series: atlasd_parses_total{job="atlasd", instance="host:9846", source="docs", format="pdf"}
    values: 0+5x90
  - series: atlasd_parse_failures_total{job="atlasd", instance="host:9846", source="docs", format="pdf",
      reason="corrupt"}
    values: 0+1x90
  - series: atlasd_parse_failures_total{job="atlasd", instance="host:9846", source="docs", format="pdf",
      reason="needs_ocr"}
    values: 0+1x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdParseSuccessRateLow
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: warning
      exp_annotations:
        summary: Many parses fail.
        description: In the last hour 75% of the parses of docs succeeded. `atlasd status` leads to the
          files.
        runbook_url: docs/runbook.md#atlasdparsesuccessratelow
- name: AtlasdParseSuccessRateLow stays quiet
  interval: 1m
  input_series:
  - series: atlasd_parses_total{job="atlasd", instance="host:9846", source="docs", format="pdf"}
    values: 0+5x90
  - series: atlasd_parse_failures_total{job="atlasd", instance="host:9846", source="docs", format="pdf",
      reason="corrupt"}
    values: 0+0x90
  - series: atlasd_parse_failures_total{job="atlasd", instance="host:9846", source="docs", format="pdf",
      reason="needs_ocr"}
    values: 0+4x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdParseSuccessRateLow
    exp_alerts: []
- name: AtlasdFilesFailing fires
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="stale"}
    values: 2+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFilesFailing
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        state: stale
        severity: warning
      exp_annotations:
        summary: The newest version of some files is not served.
        description: 2 files of docs are stale. `atlasd files --source docs --state stale` says why.
        runbook_url: docs/runbook.md#atlasdfilesfailing
- name: AtlasdFilesFailing stays quiet
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="failed"}
    values: 0+0x80 2+0x10
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="needs_ocr"}
    values: 2+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdFilesFailing
    exp_alerts: []
- name: AtlasdRecordsWithheld fires
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="records_withheld"}
    values: 3+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdRecordsWithheld
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        flag: records_withheld
        severity: warning
      exp_annotations:
        summary: Records are not served, because their access tags are unknown.
        description: 3 files of docs are served only in part. `atlasd files --source docs --flag records_withheld`
          names the records.
        runbook_url: docs/runbook.md#atlasdrecordswithheld
- name: AtlasdRecordsWithheld stays quiet
  interval: 1m
  input_series:
  - series: atlasd_flagged_documents{job="atlasd", instance="host:9846", source="docs", flag="records_withheld"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdRecordsWithheld
    exp_alerts: []
- name: AtlasdOcrBacklog fires
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="needs_ocr"}
    values: 7+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdOcrBacklog
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        state: needs_ocr
        severity: warning
      exp_annotations:
        summary: Scans are waiting for OCR.
        description: 7 files of docs have no text without OCR. `atlasd files --source docs --state needs_ocr`
          lists them.
        runbook_url: docs/runbook.md#atlasdocrbacklog
- name: AtlasdOcrBacklog stays quiet
  interval: 1m
  input_series:
  - series: atlasd_files{job="atlasd", instance="host:9846", source="docs", state="needs_ocr"}
    values: 0+0x59 7+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdOcrBacklog
    exp_alerts: []
- name: AtlasdSourceDown fires
  interval: 1m
  input_series:
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdSourceDown
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: critical
      exp_annotations:
        summary: A source's folder cannot be read.
        description: docs is served as it last was. `atlasd status` names the cause.
        runbook_url: docs/runbook.md#atlasdsourcedown
- name: AtlasdSourceDown stays quiet
  interval: 1m
  input_series:
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x87 0+0x3
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdSourceDown
    exp_alerts: []
- name: AtlasdSweepOverdue fires
  interval: 1m
  input_series:
  - series: atlasd_last_sweep_success_timestamp_seconds{job="atlasd", instance="host:9846", source="docs"}
    values: 0+60x60 3600+0x30
  - series: atlasd_sweep_interval_seconds{job="atlasd", instance="host:9846"}
    values: 60+0x90
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdSweepOverdue
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: warning
      exp_annotations:
        summary: A source has not been looked through for too long.
        description: The last full sweep of docs was 30m 0s ago, so changes may be missed. `atlasd status`
          names the cause.
        runbook_url: docs/runbook.md#atlasdsweepoverdue
- name: AtlasdSweepOverdue stays quiet
  interval: 1m
  input_series:
  - series: atlasd_last_sweep_success_timestamp_seconds{job="atlasd", instance="host:9846", source="docs"}
    values: 0+60x60 3600+0x30
  - series: atlasd_sweep_interval_seconds{job="atlasd", instance="host:9846"}
    values: 3600+0x90
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdSweepOverdue
    exp_alerts: []
- name: AtlasdQueueStuck fires
  interval: 1m
  input_series:
  - series: atlasd_pending_files{job="atlasd", instance="host:9846", source="docs"}
    values: 9+0x90
  - series: atlasd_parses_total{job="atlasd", instance="host:9846", source="docs", format="pdf"}
    values: 40+0x90
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdQueueStuck
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: warning
      exp_annotations:
        summary: Files are waiting, and none is finished.
        description: 9 files of docs have been waiting with no progress.
        runbook_url: docs/runbook.md#atlasdqueuestuck
- name: AtlasdQueueStuck stays quiet
  interval: 1m
  input_series:
  - series: atlasd_pending_files{job="atlasd", instance="host:9846", source="docs"}
    values: 9+0x90
  - series: atlasd_parses_total{job="atlasd", instance="host:9846", source="docs", format="pdf"}
    values: 0+5x90
  - series: atlasd_source_up{job="atlasd", instance="host:9846", source="docs"}
    values: 1+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdQueueStuck
    exp_alerts: []
- name: AtlasdDeletionsHeld fires
  interval: 1m
  input_series:
  - series: atlasd_held_deletions{job="atlasd", instance="host:9846", source="docs"}
    values: 0+0x59 400+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDeletionsHeld
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        source: docs
        severity: warning
      exp_annotations:
        summary: Many files are gone, and their deletion awaits a decision.
        description: 400 documents of docs are still served without their files. `atlasd deletions --source
          docs` lists them.
        runbook_url: docs/runbook.md#atlasddeletionsheld
- name: AtlasdDeletionsHeld stays quiet
  interval: 1m
  input_series:
  - series: atlasd_held_deletions{job="atlasd", instance="host:9846", source="docs"}
    values: 400+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDeletionsHeld
    exp_alerts: []
- name: AtlasdReloadFailed fires
  interval: 1m
  input_series:
  - series: atlasd_config_last_reload_successful{job="atlasd", instance="host:9846"}
    values: 1+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdReloadFailed
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: warning
      exp_annotations:
        summary: The config or a rule file has a mistake.
        description: host:9846 runs on its last good rules, and would not start again. `atlasd check`
          names the file and line.
        runbook_url: docs/runbook.md#atlasdreloadfailed
- name: AtlasdReloadFailed stays quiet
  interval: 1m
  input_series:
  - series: atlasd_config_last_reload_successful{job="atlasd", instance="host:9846"}
    values: 0+0x59 1+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdReloadFailed
    exp_alerts: []
- name: AtlasdStoreUnwritable fires
  interval: 1m
  input_series:
  - series: atlasd_store_writable{job="atlasd", instance="host:9846"}
    values: 1+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdStoreUnwritable
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: critical
      exp_annotations:
        summary: The store cannot be written.
        description: host:9846 takes in no changes. Its log names the cause.
        runbook_url: docs/runbook.md#atlasdstoreunwritable
- name: AtlasdStoreUnwritable stays quiet
  interval: 1m
  input_series:
  - series: atlasd_store_writable{job="atlasd", instance="host:9846"}
    values: 1+0x90
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdStoreUnwritable
    exp_alerts: []
- name: AtlasdPurgeOverdue fires
  interval: 1m
  input_series:
  - series: atlasd_purge_overdue_seconds{job="atlasd", instance="host:9846"}
    values: 0+0x59 900+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdPurgeOverdue
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: warning
      exp_annotations:
        summary: Deleted or newly redacted text is still on the disk.
        description: host:9846 no longer serves that text, but cannot purge it from the store.
        runbook_url: docs/runbook.md#atlasdpurgeoverdue
- name: AtlasdPurgeOverdue stays quiet
  interval: 1m
  input_series:
  - series: atlasd_purge_overdue_seconds{job="atlasd", instance="host:9846"}
    values: 0+0x59 30+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdPurgeOverdue
    exp_alerts: []
- name: AtlasdClusterUnavailable fires
  interval: 1m
  input_series:
  - series: atlasd_cluster_workers{job="atlasd", instance="host:9846"}
    values: 3+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdClusterUnavailable
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: critical
      exp_annotations:
        summary: The Dask cluster takes no work.
        description: host:9846 cannot reach its scheduler, or has no worker that it may use, so new files
          wait. Its log names the cause.
        runbook_url: docs/runbook.md#atlasdclusterunavailable
- name: AtlasdClusterUnavailable stays quiet
  interval: 1m
  input_series:
  - series: atlasd_cluster_workers{job="atlasd", instance="host:9846"}
    values: 3+0x87 0+0x3
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdClusterUnavailable
    exp_alerts: []
- name: AtlasdClusterWorkersRefused fires
  interval: 1m
  input_series:
  - series: atlasd_cluster_refused_workers{job="atlasd", instance="host:9846"}
    values: 0+0x59 2+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdClusterWorkersRefused
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: warning
      exp_annotations:
        summary: Dask workers get no files.
        description: host:9846 refuses 2 of its workers. Its log says what differs on each.
        runbook_url: docs/runbook.md#atlasdclusterworkersrefused
- name: AtlasdClusterWorkersRefused stays quiet
  interval: 1m
  input_series:
  - series: atlasd_cluster_refused_workers{job="atlasd", instance="host:9846"}
    values: 2+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdClusterWorkersRefused
    exp_alerts: []
- name: AtlasdDown fires
  interval: 1m
  input_series:
  - series: up{job="atlasd", instance="host:9846"}
    values: 1+0x59 0+0x30
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDown
    exp_alerts:
    - exp_labels:
        job: atlasd
        instance: host:9846
        severity: critical
      exp_annotations:
        summary: atlasd does not answer.
        description: Prometheus cannot scrape atlasd host:9846, so no other alert can fire.
        runbook_url: docs/runbook.md#atlasddown
- name: AtlasdDown stays quiet
  interval: 1m
  input_series:
  - series: up{job="atlasd", instance="host:9846"}
    values: 1+0x87 0+0x3
  alert_rule_test:
  - eval_time: 90m
    alertname: AtlasdDown
    exp_alerts: []
