"""CPU time a page for atlasd and html-to-markdown, side by side.

pip install html-to-markdown
python benchmarks/html_speed.py FOLDER
"""

import argparse
from pathlib import Path

import html_to_markdown
from measuring import best_cpu_seconds

import atlasd
from atlasd.parsers import html
from atlasd.parsers.contract import Input
from atlasd.rules import load_rules

PEER = "html-to-markdown"
CONTESTANTS = {
    PEER: lambda path: html_to_markdown.convert(path.read_text("utf-8", "replace")),
    "atlasd's parser": lambda path: html.parse(Input(path.name, path.read_bytes()), load_rules()),
    "atlasd.load_document": atlasd.load_document,
}


def is_document(path):
    try:
        atlasd.load_document(path)
    except atlasd.ParseError as error:
        if not error.reason.is_skip:
            raise
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    pages = list(filter(is_document, sorted(parser.parse_args().folder.rglob("*.html"))))
    totals = best_cpu_seconds(CONTESTANTS, pages)
    print(f"{len(pages)} pages")
    for name, total in totals.items():
        print(f"{name:22} {total / len(pages) * 1000:6.2f} ms a page  {totals[PEER] / total:4.1f}x")


if __name__ == "__main__":
    main()
