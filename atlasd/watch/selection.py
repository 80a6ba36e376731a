"""Which files of a folder a source takes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from glob import escape
from pathlib import Path

from atlasd.disk import SIDECAR_SUFFIXES, sidecars_of
from atlasd.rules import Rules
from atlasd.rules.records import JSON_SUFFIXES, SLACK_DAYS
from atlasd.rules.values import matches_globs

_UNFINISHED = ("tmp", "temp", "bak", "swp", "swo", "swx", "orig", "rej", "lock")
_DOWNLOADS = ("part", "partial", "crdownload", "download", "filepart", "opdownload", "!qb")
_NEVER = (
    *("4913", "!4913/"),  # Vim's trial file; a folder of that name is the user's own
    *(".*", "*~", "~$*", r"\#*#", "*___jb_*___", *sidecars_of("*")),
    *("thumbs.db", "desktop.ini", "__macosx/", "lost+found/", "$recycle.bin/", "@eadir/"),
    *(f"*.{suffix}" for suffix in _UNFINISHED + _DOWNLOADS),
)
_PICTURES = ("png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "bmp", "tif", "tiff")
_ASSETS = ("css", "scss", "js", "mjs", "map", "wasm", "woff", "woff2", "ttf", "otf", "eot", "inv")
_MEDIA = ("mp3", "mp4", "webm", "ogg", "wav", "mov")
_DATA = ("yaml", "yml", "toml", "webmanifest")
_NOT_DOCUMENTS = (
    *("_sources/", "_static/", "_astro/", "_next/", "static.files/", "pagefind/"),
    *("node_modules/", "__pycache__/", "sitemap*.xml*", "robots.txt", "llms*.txt"),
)
# Not patterns, since `*.js` would also leave out a folder of documents that is called Node.js.
_ASSET_SUFFIXES = tuple(f".{suffix}" for suffix in _PICTURES + _ASSETS + _MEDIA + _DATA)
# Watched even when not taken, since a document may depend on them.
_COMPANIONS = (*SIDECAR_SUFFIXES, ".json")


@dataclass(frozen=True)
class Selection:
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    json: tuple[str, ...] = ()  # without `include`, the only JSON files that are taken
    assets: tuple[str, ...] = ()  # likewise, of pictures, scripts and the like

    def takes(self, path: str) -> bool:
        if matches_globs(self.exclude, path):
            return False
        if self.include:
            return matches_globs(self.include, path)
        if path.lower().endswith(_ASSET_SUFFIXES):
            return matches_globs(self.assets, path)
        return not path.lower().endswith(JSON_SUFFIXES) or matches_globs(self.json, path)

    def watches(self, path: str) -> bool:
        return path.endswith(_COMPANIONS) or self.takes(path)

    def enters(self, folder: str) -> bool:
        return not matches_globs(self.exclude, f"{folder}/")

    def reaches(self, path: str) -> bool:
        """Whether a sweep gets as far as `path`: as in git, a folder left out is not entered."""
        return _reaches(self.exclude, path.rpartition("/")[0])

    def without(self, root: Path, own: Path) -> "Selection":
        """Leaves out a folder that atlasd itself writes to, if it lies in `root`."""
        # By name alone: resolving a path on a hung mount would never return.
        root, own = Path(os.path.abspath(root)), Path(os.path.abspath(own))
        if root not in own.parents:
            return self
        return replace(self, exclude=(*self.exclude, f"/{escape(str(own.relative_to(root)))}/"))


def select(
    include: Sequence[str] = (), exclude: Sequence[str] = (), rules: Rules | None = None
) -> Selection:
    """The user's `exclude` comes last, so a pattern with `!` takes back a default."""
    ruled = [m.match for m in rules.records] + [c.match for c in rules.parsers] if rules else []
    taken_back = [glob[1:] for glob in exclude if glob.startswith("!") and not glob.endswith("/")]
    left_out = (*_NEVER, *(() if include else _NOT_DOCUMENTS), *exclude)
    return Selection(tuple(include), left_out, (SLACK_DAYS, *ruled, *taken_back), tuple(taken_back))


@lru_cache(maxsize=1024)
def _reaches(exclude: tuple[str, ...], folder: str) -> bool:
    ends = [index for index, char in enumerate(f"{folder}/") if char == "/" and index]
    return not any(matches_globs(exclude, f"{folder[:end]}/") for end in ends)
