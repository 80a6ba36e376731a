"""For each alert, series that must fire it and series that must not. `generate.py` spells them out.

Samples are a minute apart, in promtool's notation, and every case is judged after 90 minutes.
"""

from typing import NamedTuple


class Case(NamedTuple):
    fires: dict[str, str]
    quiet: dict[str, str]
    value: str  # as the description gives it
    labels: str = 'source="docs"'  # of the alert, besides its job, instance and severity


def steady(value: float) -> str:
    return f"{value}+0x90"


def step(before: float, after: float) -> str:
    return f"{before}+0x59 {after}+0x30"


def of_docs(name: str, labels: str = "") -> str:
    return f'atlasd_{name}{{source="docs"{labels and ", "}{labels}}}'


def flag(name: str) -> str:
    return of_docs("flagged_documents", f'flag="{name}"')


def state(name: str) -> str:
    return of_docs("files", f'state="{name}"')


def failures(reason: str) -> str:
    return of_docs("parse_failures_total", f'format="pdf", reason="{reason}"')


def flagged(name: str) -> Case:
    """It is quiet once the flags are accepted."""
    labels = f'source="docs", flag="{name}"'
    return Case({flag(name): steady(3)}, {flag(name): step(3, 0)}, "3", labels)


MEAN, PARSES = of_docs("fidelity_mean_ratio"), of_docs("parses_total", 'format="pdf"')
SWEPT, PENDING = of_docs("last_sweep_success_timestamp_seconds"), of_docs("pending_files")
SOURCE_UP, HELD = of_docs("source_up"), of_docs("held_deletions")
INTERVAL, RELOADED = "atlasd_sweep_interval_seconds{}", "atlasd_config_last_reload_successful{}"
WRITABLE, OVERDUE = "atlasd_store_writable{}", "atlasd_purge_overdue_seconds{}"
WORKERS, REFUSED = "atlasd_cluster_workers{}", "atlasd_cluster_refused_workers{}"

CASES = {
    "AtlasdFidelityLow": flagged("low_structure"),
    "AtlasdFidelityDropped": Case(
        {MEAN: step(1, 0.96), flag("low_fidelity"): steady(0)},
        {MEAN: step(1, 0.9), flag("low_fidelity"): "0+0x59 4+0x10 0+0x20"},
        "4%",
    ),
    "AtlasdReferencesLost": flagged("reference_lost"),
    "AtlasdDrift": flagged("boilerplate"),
    "AtlasdContentDamaged": flagged("garbled_text"),
    "AtlasdDamageWidespread": Case(
        {
            flag("content_lost"): steady(50),
            state("indexed"): steady(60),
            state("stale"): steady(40),
        },
        {flag("content_lost"): steady(50), state("indexed"): steady(1000)},
        "50%",
        'source="docs", flag="content_lost"',
    ),
    "AtlasdPageAnomalies": flagged("empty_pages"),
    "AtlasdDocumentsDropped": Case(
        {state("indexed"): step(100, 20), state("skipped"): step(2, 82)},
        {state("indexed"): step(100, 20), state("skipped"): steady(2)},
        "80",
        'source="docs", state="skipped"',
    ),
    "AtlasdFilesNeedAttention": flagged("unclear_date"),
    "AtlasdParseSuccessRateLow": Case(
        {PARSES: "0+5x90", failures("corrupt"): "0+1x90", failures("needs_ocr"): "0+1x90"},
        {PARSES: "0+5x90", failures("corrupt"): steady(0), failures("needs_ocr"): "0+4x90"},
        "75%",
    ),
    "AtlasdFilesFailing": Case(
        {state("stale"): steady(2)},
        {state("failed"): "0+0x80 2+0x10", state("needs_ocr"): steady(2)},
        "2",
        'source="docs", state="stale"',
    ),
    "AtlasdRecordsWithheld": flagged("records_withheld"),
    "AtlasdOcrBacklog": Case(
        {state("needs_ocr"): steady(7)},
        {state("needs_ocr"): step(0, 7)},
        "7",
        'source="docs", state="needs_ocr"',
    ),
    "AtlasdSourceDown": Case({SOURCE_UP: step(1, 0)}, {SOURCE_UP: "1+0x87 0+0x3"}, ""),
    "AtlasdSweepOverdue": Case(
        {SWEPT: "0+60x60 3600+0x30", INTERVAL: steady(60), SOURCE_UP: steady(1)},
        {SWEPT: "0+60x60 3600+0x30", INTERVAL: steady(3600), SOURCE_UP: steady(1)},
        "30m 0s",
    ),
    "AtlasdQueueStuck": Case(
        {PENDING: steady(9), PARSES: steady(40), SOURCE_UP: steady(1)},
        {PENDING: steady(9), PARSES: "0+5x90", SOURCE_UP: steady(1)},
        "9",
    ),
    "AtlasdDeletionsHeld": Case({HELD: step(0, 400)}, {HELD: step(400, 0)}, "400"),
    "AtlasdReloadFailed": Case({RELOADED: step(1, 0)}, {RELOADED: step(0, 1)}, "", ""),
    "AtlasdStoreUnwritable": Case({WRITABLE: step(1, 0)}, {WRITABLE: steady(1)}, "", ""),
    "AtlasdPurgeOverdue": Case({OVERDUE: step(0, 900)}, {OVERDUE: step(0, 30)}, "", ""),
    "AtlasdClusterUnavailable": Case({WORKERS: step(3, 0)}, {WORKERS: "3+0x87 0+0x3"}, "", ""),
    "AtlasdClusterWorkersRefused": Case({REFUSED: step(0, 2)}, {REFUSED: step(2, 0)}, "2", ""),
    "AtlasdDown": Case({"up{}": step(1, 0)}, {"up{}": "1+0x87 0+0x3"}, "", ""),
}
