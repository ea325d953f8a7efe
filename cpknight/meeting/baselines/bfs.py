"""The meeting point by one breadth-first search for each piece, and then adding up."""

from collections.abc import Iterator

from cpknight.core.clock import paced
from cpknight.graphs.network import Network
from cpknight.meeting.base import MeetingProblem
from cpknight.meeting.gathering import Gathering
from cpknight.meeting.solution import Rendezvous
from cpknight.solving.baseline import Baseline, Work

NO_COMMON_POINT = "a complete search found no point that all the pieces can reach"


class BreadthFirst(Baseline[Gathering, Rendezvous]):
    name = "bfs"
    is_complete = True

    def answers(self, gathering: Gathering, work: Work[Rendezvous]) -> Iterator[Rendezvous]:
        return _best_meetings(gathering.problem, work)

    def failure(self, gathering: Gathering, work: Work[Rendezvous], node_word: str) -> str:
        return NO_COMMON_POINT


def _best_meetings(problem: MeetingProblem, work: Work[Rendezvous]) -> Iterator[Rendezvous]:
    pieces = zip(problem.networks, problem.starts, strict=True)
    searches = [_search(network, network.index(start), work) for network, start in pieces]
    costs = {
        node: problem.cost([distances[node] for distances, _ in searches])
        for node in paced(range(problem.size))
        if all(node in distances for distances, _ in searches)
    }
    least = min(costs.values(), default=None)
    for point in (node for node, cost in costs.items() if cost == least):
        yield problem.rendezvous([_route(point, came_from) for _, came_from in searches])


def _search(network: Network, start: int, work: Work[Rendezvous]) -> tuple[dict[int, int], dict[int, int]]:
    """The distance to each node that can be reached, and the node before it on the way."""
    distances, came_from = {start: 0}, {}
    work.clear_trail()
    queue = work.trail  # So that a record shows the order in which nodes are reached.
    queue.append(start)
    for node in queue:
        work.step()
        for target in network.adjacency.neighbours(node):
            if target not in distances:
                distances[target], came_from[target] = distances[node] + 1, node
                queue.append(target)
    return distances, came_from


def _route(point: int, came_from: dict[int, int]) -> list[int]:
    route = [point]
    while route[-1] in came_from:
        route.append(came_from[route[-1]])
    return route[::-1]
