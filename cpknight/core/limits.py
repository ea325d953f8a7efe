"""The sizes past which cpknight refuses at once, rather than exhaust the machine's memory."""

from cpknight.core.errors import TooLarge

MAX_CELLS = 20_000_000
MAX_MOVES = 200_000_000
MAX_DIMENSIONS = 12
MAX_QUEENS = 20_000_000
MAX_NODES = 5_000_000
MAX_EDGES = 20_000_000
MAX_FILE_BYTES = 500_000_000
MAX_MODEL_VARIABLES = 10_000_000


def check_limit(amount: int, limit: int, unit: str, subject: str) -> None:
    """Refuse `subject` if it has more than `limit` of `unit`."""
    if amount > limit:
        raise TooLarge(f"{subject} has {amount:,} {unit}, and the limit is {limit:,}")
