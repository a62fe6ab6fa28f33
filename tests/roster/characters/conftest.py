import pytest

from support.character_files import reader


@pytest.fixture
def read(tmp_path):
    return reader(tmp_path)
