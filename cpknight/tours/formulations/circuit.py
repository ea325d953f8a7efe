"""One circuit constraint, whose propagator forbids each subtour as it is about to close."""

from cpknight.cpsat.searches import Choice
from cpknight.tours.encoding import TourEncoding


def state(tour: TourEncoding) -> list[Choice]:
    with tour.stating(f"the moves form one tour, through each {tour.problem.node_word} visited"):
        tour.add_circuit()
    return tour.ways_on()
