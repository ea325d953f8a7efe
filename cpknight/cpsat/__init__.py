"""Everything that runs CP-SAT or reads its models. Its modules take half a second to import."""

# CP-SAT is at its best on models of up to so many variables: for a first try, an optimum, or a listing.
SMALL_MODEL = 2_000
