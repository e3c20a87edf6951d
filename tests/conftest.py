import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

OUTSIDE_VECTORS = Path(__file__).resolve().parents[2] / "shared" / "vectors"


@pytest.fixture(scope="session")
def vector_folder():
    """Known answers from outside implementations, which are not ours to ship."""
    if not OUTSIDE_VECTORS.is_dir():
        pytest.skip("no folder of outside vectors beside the checkout")
    return OUTSIDE_VECTORS


@pytest.fixture(scope="session")
def outside_vectors(vector_folder):
    return lambda name: json.loads((vector_folder / f"{name}.json").read_text())
