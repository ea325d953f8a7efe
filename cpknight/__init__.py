"""Knight's tours, Hamiltonian cycles, queens and meeting points as constraint models.

>>> import cpknight as ck
>>> ck.solve(ck.KnightTour(8, closed=True)).status
<Status.FEASIBLE: 'feasible'>
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each loads on first use, as CP-SAT alone takes half a second.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
