"""What is remembered about a document from one version to the next. It holds none of its text."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from atlasd.quality.shape import Shape

CUT = "cut"  # stands among the names of passages for a cut in the text
_SHAPES = ("shape", "baseline", "uninflated")


class Accepted(NamedTuple):
    kind: str  # a digest of the evidence without its numbers
    level: float  # how bad it was; higher is worse


class History(NamedTuple):
    shape: Shape  # of the newest version that was parsed
    baseline: Shape | None = None  # of the last good one, while that is an older one
    uninflated: Shape | None = None  # from before the edit that may have let junk in
    accepted: Mapping[str, Accepted] = {}  # by flag
    scored: bool = False  # whether it has had a reference
    floor: float | None = None  # the characters a page that it is flagged for being under
    before_hold: Sequence[str] | None = None  # the served version's flags, while a newer is held
    gained: Mapping[str, str] = {}  # passages that edits brought in: first name -> present name
    lost: Sequence[str] | None = None  # while its text is flagged as lost: some passages of it
    cut_from: int | None = None  # its characters before a cut, which tells only if most have one
    anomalous_pages: Mapping[str, int] = {}

    @property
    def tallied(self) -> list[str]:
        """What is counted over the source, to find what has happened to most of it."""
        return [*self.gained, CUT] if self.cut_from else [*self.gained]

    def to_json(self) -> str:
        defaults = self._field_defaults
        given = {k: v for k, v in self._asdict().items() if k not in defaults or v != defaults[k]}
        return json.dumps(given, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        shapes = {name: Shape(*fields[name]) for name in _SHAPES if name in fields}
        accepted = {flag: Accepted(*each) for flag, each in fields.get("accepted", {}).items()}
        return cls(**fields | shapes | {"accepted": accepted})
