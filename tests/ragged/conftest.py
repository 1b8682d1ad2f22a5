import pytest


@pytest.fixture
def several_blocks(monkeypatch):
    """Sort even a few short rows into blocks by their length."""
    monkeypatch.setattr("tfcompat.ragged._blocks._FREE_CELLS", 0)
