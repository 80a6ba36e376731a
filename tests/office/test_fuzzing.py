import os
import random

import pytest

from atlasd.corpus import LocalFile
from atlasd.disk import Folder
from atlasd.rules import load_rules
from tests.faults.fuzzing import damaged, fault_in

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))


@pytest.mark.parametrize("kind", ["odt", "doc", "rtf", "odp", "ppt", "ods", "xls", "epub"])
def test_a_damaged_file_is_read_or_refused_with_a_reason(sample, tmp_path, kind):
    file, faults = LocalFile(Folder(str(tmp_path)), f"a.{kind}"), {}
    for seed in range(ROUNDS):
        (tmp_path / file.path).write_bytes(damaged(sample(kind), random.Random(seed)))
        if fault := fault_in(file, load_rules()):
            faults.setdefault(str(fault), seed)
    assert not faults
