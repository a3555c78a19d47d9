import pytest

from skipplay.stations.store import Store
from tests.player.bench import Bench


@pytest.fixture
def bench(home):
    """On the second track of a station."""
    with Store() as store:
        made = Bench(store)
        made.do("open", "next")
        yield made
