import random

import pytest

from tests.faults.churn import kill_under_churn

pytestmark = pytest.mark.databases


def test_twenty_kills_under_churn_lose_nothing_and_leave_no_orphan(project):
    kill_under_churn(project, random.Random(1), 20)
