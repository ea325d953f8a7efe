import pytest

from cpknight.comparison import running
from cpknight.comparison.crew import Crew


@pytest.fixture(scope="session")
def lasting_crew():
    crew = Crew()
    yield crew
    crew.dismiss()


@pytest.fixture
def warm_workers(lasting_crew, monkeypatch):
    """Real workers that outlive each comparison, as starting one takes a second."""

    class BorrowedCrew:
        carry_out = staticmethod(lasting_crew.carry_out)

        def dismiss(self):
            pass

    monkeypatch.setattr(running, "Crew", BorrowedCrew)
