"""CPU time for atlasd and its peers to turn Markdown into typed blocks or a tree, side by side.

python benchmarks/markdown_speed.py FOLDER
"""

import argparse
from pathlib import Path

import markdown_it_pyrs
import mistune
from measuring import best_cpu_seconds

import atlasd
from atlasd.parsers import markdown
from atlasd.parsers.contract import Input
from atlasd.rules import load_rules

TREE = markdown_it_pyrs.MarkdownIt("gfm").tree
AST = mistune.create_markdown(renderer="ast", plugins=["table", "strikethrough", "footnotes"])
CONTESTANTS = {
    "markdown-it-pyrs": lambda path: TREE(path.read_text("utf-8")),
    "mistune": lambda path: AST(path.read_text("utf-8")),
    "atlasd's parser": lambda path: markdown.parse(
        Input(path.name, path.read_bytes()), load_rules()
    ),
    "atlasd.load_document": atlasd.load_document,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.md"))
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"{len(files)} files, {megabytes:.1f} MB")
    for name, seconds in best_cpu_seconds(CONTESTANTS, files).items():
        each = seconds / len(files) * 1000
        print(f"{name:22} {each:6.2f} ms a file {megabytes / seconds:5.1f} MB/CPU-s")


if __name__ == "__main__":
    main()
