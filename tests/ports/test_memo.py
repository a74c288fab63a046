import time
from concurrent.futures import ThreadPoolExecutor

from pincite.ports.memo import Memo


def test_threads_that_ask_at_once_share_one_adapter():
    def make(name):
        time.sleep(0.05)
        return [name]

    with ThreadPoolExecutor(8) as pool:
        adapters = list(pool.map(Memo(make), ["a", "b"] * 4))
    assert len({id(adapter) for adapter in adapters}) == 2
