import pytest

from mjlab import study
from mjlab.studies.stored import checksum, study_names


@pytest.mark.parametrize("name", study_names())
def test_a_stored_study_is_not_stale(name):
    about = study(name).attrs
    assert checksum(name) == about["checksum"], f"run {about['command']}"
