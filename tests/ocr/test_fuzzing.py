import os
import random

import pytest
from PIL import Image

from atlasd.corpus import LocalFile
from atlasd.disk import Folder
from atlasd.rules import load_rules
from tests.faults.fuzzing import damaged, fault_in
from tests.ocr.pages import saved

# Each picture that still opens starts Tesseract.
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60)) // 4
PAGE = Image.linear_gradient("L").resize((24, 16))
FILES = {
    "a.png": saved(PAGE.convert("P"), "PNG", dpi=(300, 300), transparency=0),
    "a.jpg": saved(PAGE.convert("RGB"), "JPEG", dpi=(300, 300)),
    "a.tiff": saved(PAGE, "TIFF", dpi=(204, 98), save_all=True, append_images=[PAGE.convert("1")]),
}


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_picture_is_read_or_refused_with_a_reason(tmp_path, name):
    file, faults = LocalFile(Folder(str(tmp_path)), name), {}
    for seed in range(ROUNDS):
        (tmp_path / name).write_bytes(damaged(FILES[name], random.Random(seed)))
        if fault := fault_in(file, load_rules()):
            faults.setdefault(str(fault), seed)
    assert not faults
