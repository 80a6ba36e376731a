import subprocess
from functools import cache

import pytest

from tests.office import making
from tests.support import require

_ORIGINALS = {
    ("docx", "odt", "doc", "rtf"): making.report,
    ("pptx", "odp", "ppt"): making.deck,
    ("xlsx", "ods", "xls"): making.workbook,
    ("epub",): making.tide_book,
}


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The report, deck, workbook or book in a format. LibreOffice runs once for each it writes."""
    folder = tmp_path_factory.mktemp("office")

    @cache
    def in_format(kind):
        kinds = next(kinds for kinds in _ORIGINALS if kind in kinds)
        if kind == kinds[0]:
            return _ORIGINALS[kinds]()
        original = folder / f"sample.{kinds[0]}"
        original.write_bytes(in_format(kinds[0]))
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [require("soffice"), profile, "--headless", "--convert-to", kind, original.name]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return (folder / f"sample.{kind}").read_bytes()

    return in_format
