"""What a parser is given and what it gives back.

A parser is a pure function `parse(file: Input, rules: Rules) -> Sequence[Parsed]`. It raises
`ParseError` when the file yields nothing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from atlasd.disk import FolderIndex
from atlasd.document import Block, Page

T = TypeVar("T")


class Companions(Protocol):
    """The source's other files. The documents depend on whatever is asked for here.

    Paths are relative to the source. Only JSON files, sidecars and the files that the source
    takes are watched for changes.
    """

    def read(self, path: str) -> bytes | None:
        """None if there is no such file."""

    def lookup(self, path: str, read: Callable[[bytes], T]) -> T | None:
        """What `read` makes of a file that many files need. It is not run for each of them."""

    def index(
        self, folder: str, entries: Callable[[str, bytes], Iterable[tuple[str, T]]]
    ) -> FolderIndex[T]:
        """The keys and values that `entries` finds, given each JSON file's name and bytes.

        Any change in the folder has the file parsed again.
        """


class _Alone:
    def read(self, path: str) -> bytes | None:
        return None

    def lookup(self, path: str, read: Callable[[bytes], T]) -> T | None:
        return None

    def index(
        self, folder: str, entries: Callable[[str, bytes], Iterable[tuple[str, T]]]
    ) -> FolderIndex[T]:
        return FolderIndex(lambda key: (), lambda key: (), (), ())


def _no_limit() -> None:
    pass


@dataclass(frozen=True)
class Input:
    path: str  # relative to its source, with forward slashes
    data: bytes
    url: str | None = None  # the address that the rules give this file; links resolve against it
    companions: Companions = field(default_factory=_Alone)
    # To be called before each slow step, such as a page of OCR. It restarts the time limit, and
    # may raise a BaseException that moves the file out of the way of quick ones.
    slow_step: Callable[[], None] = _no_limit


@dataclass(frozen=True)
class Parsed:
    """One document as its file declares it. Nothing here is guessed, and nothing is redacted."""

    blocks: Sequence[Block]  # the pipeline fills in `section_path`
    # Strings as typed. `id`, `title`, `url` and `updated_at` also set the Document's own fields.
    metadata: Mapping[str, str] = field(default_factory=dict)
    title: str | None = None  # else the first heading, else the file's name
    url: str | None = None  # else from the rules
    updated_at: str | None = None  # in any common spelling
    acl_tags: Sequence[str] | None = None  # else from the rules
    private: bool = False  # never served without access tags
    guarded: bool = False  # whether `acl_tags` are those of a sidecar
    part: str | None = None  # tells apart the documents of one file
    pages: Sequence[Page] = ()
    flags: Mapping[str, str] = field(default_factory=dict)  # flag -> a sentence of evidence
    helpers: Sequence[str] = ()  # recorded after the parser's name: an OCR engine, a model
    usage: Mapping[str, int] = field(default_factory=dict)  # counted, such as a model's tokens
    theme: str | None = None  # HTML: the theme whose rules applied
    main: str | None = None  # HTML: the `main` selector that matched
    page_chars: int | None = None  # HTML: visible characters before anything was removed
    lost_prose: int = 0  # HTML: those in running text that was left out, where much was
    closed: bool = False  # HTML: whether the file has its closing tag
