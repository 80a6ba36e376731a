"""Damages real sites silently, edits them as authors do, and counts what atlasd then flags.

    python benchmarks/drill SITE... [--pages 8] [--show]

A SITE is a folder of HTML pages, or a PDF of 80 pages or more. No references are used. Each fault
and edit gets its own copy of the site as a source, with one pass before it and one after.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import yaml
from edits import EDITS
from faults import FAULTS
from manuals import read_manuals
from pages import Page, read_site

DROPPED = 0.25  # of a source's documents are now skipped: the alert AtlasdDocumentsDropped


def atlasd(root, *arguments):
    command = [sys.executable, "-m", "atlasd", *arguments, "-c", root / "config.yaml"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return {entry.get("id"): entry for entry in map(json.loads, output.splitlines())}


def publish(root, source, site, before=None):
    (root / f"{source}.yaml").write_text(yaml.safe_dump(site.rules))
    for path in (before.files if before else {}).keys() - site.files.keys():
        (root / source / path).unlink()
    for path, content in site.files.items():
        if not before or content != before.files.get(path):
            content = content.html if isinstance(content, Page) else content
            (root / source / path).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else content.encode()
            (root / source / path).write_bytes(data)


def one_pass(root):
    atlasd(root, "sync", "--json")
    served = atlasd(root, "export")
    outputs = {id_: (doc["text"], doc["metadata"].get("product")) for id_, doc in served.items()}
    return atlasd(root, "files", "--json"), outputs


def drill(site, changes):
    """For each change: the files whose output or state it altered, and the signs that it raised."""
    sources = {f"s{index}": name for index, name in enumerate(changes)}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        entries = [{"name": s, "path": s, "rules": f"{s}.yaml"} for s in sources]
        config = {"state_dir": "state", "settle": 0.05, "sources": entries}
        (root / "config.yaml").write_text(yaml.safe_dump(config))
        for source in sources:
            publish(root, source, site)
        files_before, before = one_pass(root)
        for source, name in sources.items():
            publish(root, source, changes[name](site), site)
        files, after = one_pass(root)
    for source, name in sources.items():
        own = {id_: file for id_, file in files.items() if id_.startswith(f"{source}/")}
        signs, altered, skipped = {}, set(), set()
        for id_, file in own.items():
            old = files_before.get(id_, {"flags": [], "state": None})
            if new := {f: text for f, text in file["evidence"].items() if f not in old["flags"]}:
                signs[id_] = new
            elif file["state"] in ("failed", "stale", "needs_ocr"):
                signs[id_] = {file["state"]: file["reason"]}
            if before.get(id_) != after.get(id_) or file["state"] != old["state"]:
                altered.add(id_)
            if file["state"] == "skipped" != old["state"]:
                skipped.add(id_)
        if len(skipped) > DROPPED * len(own):
            signs |= {id_: {"documents dropped": own[id_]["reason"]} for id_ in skipped}
        yield name, altered, signs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=8)
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    args = parser.parse_args()
    tallies = {True: defaultdict(Counter), False: defaultdict(Counter)}
    seen = defaultdict(Counter)
    for path in args.sites:
        if path.is_file():
            site, faults, edits = read_manuals(path)
        else:
            site, faults, edits = read_site(path, args.pages), FAULTS, EDITS
        for name, altered, signs in drill(site, faults | edits):
            is_fault = name in faults
            if is_fault and not altered:
                tallies[True][name].update(harmless=1, harmless_alerts=int(bool(signs)))
                continue
            tallies[is_fault][name].update(
                sites=1,
                alerts=int(bool(signs)),
                files=len(altered),
                flagged=len(altered & signs.keys()),
            )
            seen[name].update(flag for each in signs.values() for flag in each)
            if args.show and bool(signs) != is_fault:
                print(f"{path}: {name}: {signs or sorted(altered)}", file=sys.stderr, flush=True)
    for is_fault, title in ((True, "fault"), (False, "ordinary edit")):
        print(f"\n| {title} | sites alerted | changed files flagged | signs |\n|---|---|---|---|")
        total = sum(tallies[is_fault].values(), Counter())
        for name, n in {**tallies[is_fault], "all": total}.items():
            signs = ", ".join(flag for flag, _ in seen[name].most_common(3))
            counts = f"{n['alerts']} of {n['sites']} | {n['flagged']} of {n['files']}"
            print(f"| {name} | {counts} | {signs} |")
        if is_fault:
            print(f"\nNot counted: {total['harmless']} faults changed no output of their site;")
            print(f"{total['harmless_alerts']} of these were flagged all the same.")


if __name__ == "__main__":
    main()
