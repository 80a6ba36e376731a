"""What has happened to most documents of a source, and the flags that it gives them."""

from collections.abc import Mapping
from typing import NamedTuple

from atlasd.document import Quality
from atlasd.drift.history import CUT, History
from atlasd.flags import Flag


class Finding(NamedTuple):
    """Both strings come from a worker, and hold only as long as its redaction rules do."""

    policy: str | None = None  # of those rules. None: no worker has looked yet.
    quote: str = ""
    selector: str = ""

    @property
    def evidence(self) -> str:
        passage = f'"{self.quote}"' if self.quote else "A passage"
        advice = f"; the junk selector `{self.selector}` would remove it" if self.selector else ""
        return f"{passage} has newly appeared in most documents of the source{advice}."


def with_findings(quality: Quality, history: History, known: Mapping[str, Finding]) -> Quality:
    if found := [known[name] for name in history.gained if name in known]:
        best = max(found, key=lambda finding: (bool(finding.selector), len(finding.quote)))
        quality = quality.with_flag(Flag.BOILERPLATE, best.evidence)
    if history.cut_from and CUT in known:
        evidence = (
            f"The text fell from {history.cut_from:,} to {history.shape.chars:,} characters, "
            "and most documents of the source were cut too."
        )
        quality = quality.with_flag(Flag.CONTENT_LOST, evidence)
    return quality
