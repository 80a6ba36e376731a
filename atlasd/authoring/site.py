"""A folder of pages together with its rules and references."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from atlasd.config import Setup, Source
from atlasd.corpus import LocalFile, read_local
from atlasd.disk import Folder
from atlasd.document import Document
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.markdown import declared_id
from atlasd.parsers.registry import parser_for
from atlasd.pipeline import Origin, naming, unredacted
from atlasd.pipeline.run import safely_redact
from atlasd.quality.fidelity import Reading, read
from atlasd.rules import Rules
from atlasd.watch.references import REFERENCES, find_reference, list_references, reference_keys
from atlasd.watch.selection import Selection, select
from atlasd.watch.sweep import Sweep


class ReferenceFile(NamedTuple):
    file: Path
    rules: Rules  # a twin is read, and redacted, by its own source's rules


@dataclass(frozen=True)
class LocalSite:
    """Read in this process, where the daemon would hand each file to a worker."""

    name: str
    folder: Folder
    paths: Sequence[str]  # of the files that a parser reads
    rules: Rules
    references: Mapping[str, ReferenceFile] = field(default_factory=dict)

    def read(self, path: str) -> Input:
        """What a parser is given. Raises `ParseError`."""
        return self._read(path)[0]

    def parse(self, path: str, rules: Rules | None = None) -> list[Document]:
        """The file's documents, not yet redacted. Raises `ParseError`."""
        return [document for _, document in unredacted(*self._read(path), rules or self.rules)]

    def theme_of(self, path: str) -> str | None:
        """Raises `ParseError`."""
        return unredacted(*self._read(path), self.rules)[0][0].theme

    def _read(self, path: str) -> tuple[Input, Origin]:
        try:
            return read_local(LocalFile(self.folder, path), self.rules, self.name)
        except FileNotFoundError:
            raise ParseError(Reason.UNREADABLE, "no such file") from None

    def format_of(self, path: str) -> str | None:
        parser = parser_for(path, self.rules)
        return parser.name if parser else None

    def reference_for(self, path: str, key: str | None = None) -> ReferenceFile | None:
        """Markdown is what others are held against, so it has none itself."""
        if self.format_of(path) == "markdown":
            return None
        return find_reference(self.references, key or naming.path_key(path), path)

    def wanted_for(self, path: str, key: str) -> Reading | None:
        """The page's reference, if it has one that can be read."""
        reference = self.reference_for(path, key)
        try:
            return read(read_reference(reference)) if reference else None
        except ParseError:
            return None


def folder_site(path: Path, rules: Rules, references: Path | None = None) -> LocalSite:
    """A folder, or one file. `references` defaults to the folder that the rules name."""
    site = file_site(path, rules)
    if path.is_dir():
        folder = Folder(str(path))
        site = LocalSite(
            path.absolute().name, folder, _list(folder, select(rules=rules), rules), rules
        )
    return replace(site, references=references_in(references, rules))


def file_site(file: Path, rules: Rules) -> LocalSite:
    folder = Folder(str(file.parent), follow_symlinks=True)
    return LocalSite(file.absolute().parent.name, folder, [file.name], rules)


def source_site(setup: Setup, source: Source) -> LocalSite:
    """A source as the daemon sees it. Its references are its own, else its group's Markdown."""
    rules = setup.rules[source.name]
    references: dict[str, ReferenceFile] = {}
    group = [s for s in setup.config.sources if s != source and _same_group(setup, s, source)]
    for twin in sorted(group, key=lambda s: setup.rules[s.name].dedup.priority):
        references |= _twins(_bare_site(setup, twin))
    return replace(_bare_site(setup, source), references=references | references_in(None, rules))


def read_reference(reference: ReferenceFile) -> Document:
    """Not yet redacted. Raises `ParseError`."""
    return file_site(*reference).parse(reference.file.name)[0]


def redacted(document: Document, *all_rules: Rules) -> Document:
    """With all that any of the rules would hide taken out."""
    for rules in dict.fromkeys(all_rules):
        document = safely_redact(document, rules)[0]
    return document


def _bare_site(setup: Setup, source: Source) -> LocalSite:
    rules = setup.rules[source.name]
    folder = Folder(str(source.path), source.follow_symlinks, setup.config.limits.file_mb)
    selection = select(source.include, source.exclude, rules)
    return LocalSite(source.name, folder, _list(folder, selection, rules), rules)


def _same_group(setup: Setup, *sources: Source) -> bool:
    groups = {setup.rules[source.name].dedup.group for source in sources}
    return len(groups) == 1 and None not in groups


def _list(folder: Folder, selection: Selection, rules: Rules) -> list[str]:
    found = Sweep(folder, selection).look().changed
    return sorted(path for path in found if selection.takes(path) and parser_for(path, rules))


def references_in(folder: Path | None, rules: Rules) -> dict[str, ReferenceFile]:
    """Those in `folder`, else in the folder that the rules name."""
    folder = folder or rules.fidelity.references
    files = list_references(folder) if folder else {}
    return {key: ReferenceFile(file, rules) for key, file in files.items()}


def _twins(site: LocalSite) -> dict[str, ReferenceFile]:
    twins = {}
    for path in filter(REFERENCES.takes, site.paths):
        try:
            key = declared_id(site.read(path).data) or naming.path_key(path)
        except ParseError:
            continue
        twins[reference_keys(key, path)[0]] = ReferenceFile(
            Path(site.folder.root, path), site.rules
        )
    return twins
