"""Everything that runs CP-SAT or reads its models. Its modules take half a second to import."""

# CP-SAT is at its best on models of up to so many variables: for a first try, an optimum, or a listing.
SMALL_MODEL = 2_000
# CP-SAT counts its own work, in a unit that is somewhat more than a second.
WORK_PER_DETERMINISTIC_SECOND = 1.5
