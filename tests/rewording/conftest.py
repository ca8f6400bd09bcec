import json

import pytest


@pytest.fixture
def store(write):
    """Writes a registry of the Home Assistant folder `config`."""
    return lambda name, **data: write(
        f"config/.storage/{name}", json.dumps({"data": data}, indent=1)
    )
