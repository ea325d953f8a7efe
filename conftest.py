"""What the tests and the docstrings' examples share."""

import gc
import signal

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("repeatable")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    # The libraries and the tests stay to the end, so the garbage collector need not keep visiting them.
    gc.freeze()


@pytest.fixture(scope="session")
def lasting_pool():
    from cpknight.comparison.pool import WorkerPool

    pool = WorkerPool()
    yield pool
    pool.dismiss()


@pytest.fixture
def warm_workers(lasting_pool, monkeypatch):
    """Real workers that outlive each comparison, as starting one takes a second."""

    class BorrowedWorkerPool:
        carry_out = staticmethod(lasting_pool.carry_out)

        def dismiss(self):
            pass

    monkeypatch.setattr("cpknight.comparison.running.WorkerPool", BorrowedWorkerPool)


@pytest.fixture(autouse=True)
def _warm_workers_for_docstrings(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("warm_workers")
