import pytest

from tests import shortcuts


@pytest.fixture(autouse=True)
def direct_calls():
    """These tests are about inputs, and run their functions thousands of times."""
    with shortcuts.taken(shortcuts.direct_calls):
        yield
