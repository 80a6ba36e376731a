"""Pages per CPU-second and peak memory of the PDF parser, beside liteparse in the same run.

    python benchmarks/pdf.py FOLDER_OR_FILE [--rounds 5]

Both go from bytes to Markdown with OCR off. Each round is a fresh process for each parser, in
turn, warmed up on the smallest file; the best round counts.
"""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable
from pathlib import Path

WARM_UP_BYTES = 1_000_000


def with_atlasd() -> Callable[[bytes], int]:
    from atlasd.document import join_blocks
    from atlasd.parsers.contract import Input
    from atlasd.parsers.pdf import parse
    from atlasd.rules import Rules

    rules = Rules.model_validate({"pdf": {"ocr": False}})

    def convert(data: bytes) -> int:
        [parsed] = parse(Input("file.pdf", data), rules)
        join_blocks(parsed.blocks, len(parsed.pages))
        return len(parsed.pages)

    return convert


def with_liteparse() -> Callable[[bytes], int]:
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", max_pages=100_000, quiet=True)
    return lambda data: len(parser.parse(data).pages)


PARSERS = {"atlasd": with_atlasd, "liteparse": with_liteparse}


def measure(name: str, paths: list[Path]) -> tuple[float, int, float]:
    """Pages per CPU-second, pages, and the peak of resident memory in MiB."""
    convert = PARSERS[name]()
    files = [path.read_bytes() for path in paths]
    if len(smallest := min(files, key=len)) < WARM_UP_BYTES:
        convert(smallest)
    start = time.process_time()
    pages = sum(map(convert, files))
    seconds = time.process_time() - start
    return pages / seconds, pages, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    paths = sorted(args.corpus.rglob("*.pdf")) if args.corpus.is_dir() else [args.corpus]
    results: dict[str, list[tuple[float, int, float]]] = {name: [] for name in PARSERS}
    for _ in range(args.rounds):
        for name, rounds in results.items():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                rounds.append(pool.apply(measure, (name, paths)))
    for name, rounds in results.items():
        speed, pages, memory = max(rounds)
        print(f"{name:10} {pages:6} pages {speed:7.0f} pages/CPU-s {memory:6.0f} MiB")
    print(f"atlasd / liteparse: {max(results['atlasd'])[0] / max(results['liteparse'])[0]:.2f}")


if __name__ == "__main__":
    main()
