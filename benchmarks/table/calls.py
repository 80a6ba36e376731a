"""Each contestant's Python API. A script, which also runs where only the peers are installed.

    calls.py NAME FOLDER              as a command: prints the output
    calls.py NAME WARM_UP FOLDER...   prints, for each folder, JSON of the CPU time and the output

A function here imports its library, and gives the function that is timed.
"""

import os
import sys
import time

CHUNK_CHARS = 2000
NOT_INSTALLED = 69  # the exit code


def _each(convert):
    return lambda folder: [convert(f"{folder}/{name}") for name in sorted(os.listdir(folder))]


def _text(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def _reference(page):
    folder, name = os.path.split(page)
    return _text(f"{folder}/../references/{name.removesuffix('.html')}.md")


def _scored(text, score):
    return f'{text}\n"fidelity": {score}'


def atlasd_corpus():
    import atlasd

    rules = os.environ.get("BENCHMARK_RULES")
    return lambda folder: [document.text for document in atlasd.load_corpus(folder, rules)]


def atlasd_fidelity():
    import atlasd

    def score(path):
        document = atlasd.load_document(path)
        return _scored(document.text, atlasd.parse_fidelity(document, _reference(path)))

    return _each(score)


def atlasd_chunks():
    import atlasd

    # The peers are handed text, so the parse is not counted here.
    parsed = {folder: atlasd.load_corpus(folder) for folder in sys.argv[2:]}
    return lambda folder: [chunk.text for d in parsed[folder] for chunk in d.chunks(CHUNK_CHARS)]


def html_to_markdown():
    from html_to_markdown import convert

    return _each(lambda path: convert(_text(path)).content)


def markitdown():
    from markitdown import MarkItDown

    converter = MarkItDown()
    return _each(lambda path: converter.convert_local(path).markdown)


def anydoc():
    from anydoc import to_markdown

    return _each(to_markdown)


def liteparse():
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", max_pages=100_000, quiet=True)
    return _each(lambda path: parser.parse(path).text)


def pdf_inspector():
    from pdf_inspector import process_pdf

    return _each(lambda path: process_pdf(path).markdown)


def tesseract():
    import subprocess
    import tempfile

    def read(path):
        with tempfile.TemporaryDirectory() as pages:
            subprocess.run(["pdfimages", "-j", path, f"{pages}/page"], check=True)
            names = "\n".join(f"{pages}/{name}" for name in sorted(os.listdir(pages)))
            environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # more threads cost more CPU
            options = {"env": environment, "capture_output": True, "check": True, "text": True}
            return subprocess.run(["tesseract", "-", "-"], input=names, **options).stdout

    return _each(read)


def fast_mail_parser():
    from fast_mail_parser import parse_email
    from html_to_markdown import convert

    return _each(lambda path: convert(parse_email(_text(path)).text_html[0]).content)


def json_records():
    import json

    from html_to_markdown import convert

    def read(path):
        tickets = map(json.loads, _text(path).split("\n"))
        return "\n".join(f"# {t['subject']}\n\n{convert(t['body']).content}" for t in tickets)

    return _each(read)


def presidio_recognisers(*more):
    """Its patterns alone, with no language model and no score threshold."""
    import tldextract
    from presidio_analyzer import predefined_recognizers as known

    # By default it downloads a newer list of domain endings.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    names = ("CreditCard", "Phone", "Email", "Iban", "UsSsn", *more)
    return [getattr(known, f"{name}Recognizer")() for name in names]


def presidio():
    recognisers = presidio_recognisers()

    def redact(text):
        hits = [hit for r in recognisers for hit in r.analyze(text, r.supported_entities, None)]
        for hit in sorted(hits, key=lambda hit: -hit.start):
            text = f"{text[: hit.start]}[REDACTED]{text[hit.end :]}"
        return text

    return _each(lambda path: "\n\n".join(map(redact, _text(path).split("\n\n"))))


def rapidfuzz():
    import re

    from html_to_markdown import convert
    from rapidfuzz.distance import Indel

    def score(path):
        text = convert(_text(path)).content
        words = (re.findall(r"\w+", side.lower()) for side in (text, _reference(path)))
        return _scored(text, Indel.normalized_similarity(*words))

    return _each(score)


def semantic_text_splitter():
    from semantic_text_splitter import MarkdownSplitter

    splitter = MarkdownSplitter(CHUNK_CHARS)
    return _each(lambda path: "\n".join(splitter.chunks(_text(path))))


def langchain():
    from langchain_text_splitters import MarkdownTextSplitter

    splitter = MarkdownTextSplitter(chunk_size=CHUNK_CHARS, chunk_overlap=0)
    return _each(lambda path: "\n".join(splitter.split_text(_text(path))))


def _cpu():
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def main(name, first, *folders):
    try:
        call = globals()[name]()
    except ModuleNotFoundError as error:
        print(error, file=sys.stderr)
        sys.exit(NOT_INSTALLED)
    texts = call(first)
    if not folders:
        sys.stdout.buffer.write("\n".join(texts).encode())
        return
    import json

    for folder in folders:
        before = _cpu()
        texts = call(folder)
        print(json.dumps([_cpu() - before, "\n".join(texts)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
