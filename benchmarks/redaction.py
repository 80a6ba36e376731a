"""Recall, precision and wrong hits of redaction, beside Presidio's patterns if installed.

python -m benchmarks.redaction LABELLED.json CLEAN_FOLDER [--hits]
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from atlasd.redact.finder import Finder
from atlasd.rules.redaction import RedactRules
from benchmarks.table.calls import presidio_recognisers

KINDS = {
    "CREDIT_CARD": "card",
    "PHONE_NUMBER": "phone",
    "EMAIL_ADDRESS": "email",
    "IBAN_CODE": "iban",
    "US_SSN": "ssn",
    "IP_ADDRESS": "ip",
}
Find = Callable[[str], list[tuple[int, int, str]]]


def atlasd_finder(rules: RedactRules) -> Find:
    finder = Finder(rules)

    def find(text: str) -> list[tuple[int, int, str]]:
        data = text.encode()
        return [
            (len(data[: hit.start].decode()), len(data[: hit.end].decode()), hit.name)
            for hit in finder.find(data)
        ]

    return find


def presidio_finder() -> Find:
    recognisers = presidio_recognisers("Ip")
    return lambda text: [
        (hit.start, hit.end, KINDS[hit.entity_type])
        for recogniser in recognisers
        for hit in recogniser.analyze(text, list(KINDS), None)
    ]


def print_accuracy(name: str, find: Find, corpus: Path) -> None:
    """A value is found if a hit of its kind covers it; a hit is right if it overlaps one."""
    values, found, hits, right = Counter[str](), Counter[str](), 0, 0
    for sample in json.loads(corpus.read_bytes()):
        truth = [
            (span["start_position"], span["end_position"], KINDS[span["entity_type"]])
            for span in sample["spans"]
            if span["entity_type"] in KINDS
        ]
        spans = find(sample["full_text"])
        for start, end, kind in truth:
            values[kind] += 1
            found[kind] += any(k == kind and s <= start and end <= e for s, e, k in spans)
        for start, end, kind in spans:
            hits += 1
            right += any(k == kind and s < end and start < e for s, e, k in truth)
    by_kind = ", ".join(f"{kind} {found[kind]}/{values[kind]}" for kind in KINDS.values())
    recall = found.total() / values.total()
    print(f"{name}: recall {recall:.3f}, precision {right / hits:.3f} ({by_kind})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="texts and spans, as in presidio-research")
    parser.add_argument("clean", type=Path, help="a folder of technical .txt, .rst or .md files")
    parser.add_argument("--hits", action="store_true", help="list the hits there, to judge them")
    arguments = parser.parse_args()
    paths = sorted(p for p in arguments.clean.rglob("*") if p.suffix in (".txt", ".rst", ".md"))
    texts = [path.read_text("utf-8", "replace") for path in paths]

    print_accuracy("atlasd", atlasd_finder(RedactRules(builtin=("ip",))), arguments.corpus)
    find = atlasd_finder(RedactRules())
    hits = Counter((kind, text[start:end]) for text in texts for start, end, kind in find(text))
    print(f"atlasd: hits in {len(texts)} files:", dict(Counter(k for k, _ in hits.elements())))
    for (kind, value), count in sorted(hits.items()) if arguments.hits else ():
        print(f"  {kind} {value!r} x{count}")
    if find_spec("presidio_analyzer"):
        print_accuracy("Presidio", presidio_finder(), arguments.corpus)
    else:
        print("Presidio: not installed")


if __name__ == "__main__":
    main()
