"""Wavefront .obj meshes as boards: each face is a tile."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cpknight.boards import Board
from cpknight.boards.polygons import MAX_TILES, joined
from cpknight.boards.tiling import TileError
from cpknight.core.errors import quote
from cpknight.core.limits import check_limit
from cpknight.formats.source import Source

_VERTEX_LINE = re.compile(r"^\s*v[ \t]+[-+.\d]", re.MULTILINE)
_CORNER = re.compile(r"([-+]?[0-9]{1,18})(?:/[-+]?[0-9]*){0,2}")
# Statements that say nothing of which faces there are: textures, normals, groups, materials, loose lines.
_IGNORED = {"vt", "vn", "vp", "g", "o", "s", "mg", "l", "p", "usemtl", "mtllib", "usemap", "maplib", "lod"}
_IGNORED |= {"bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"}


def is_mesh(source: Source) -> bool:
    return source.suffix == ".obj" or _VERTEX_LINE.search(source.text) is not None


def mesh_board(source: Source) -> Board:
    """The faces are the cells (0,), (1,), ... in the order of the file.

    >>> mesh_board(Source("roof.obj", "v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nv 1 1 1\\nf 1 2 3\\nf 2 4 3"))
    <board of 2 tiles, 2 cells>
    """
    points: list[list[float]] = []
    faces: dict[int, list[int]] = {}  # By line number.
    for number, (keyword, *words) in _statements(source):
        if keyword.lower() == "v":
            points.append(_point(source, number, words))
        elif keyword.lower() in ("f", "fo"):
            corners = [_vertex(source, number, word, len(points)) for word in words]
            # Some programs write every face with four corners, and repeat one for a triangle.
            faces[number] = [a for a, b in pairwise(corners + corners[:1]) if a != b] or corners
        elif keyword.lower() not in _IGNORED:
            raise source.error(
                f'{quote(keyword)} is not part of a mesh of polygons, which has "v" and "f" lines; '
                'a comment begins with "#"',
                number,
            )
    if not faces:
        raise source.error('the mesh has no faces, which are lines such as "f 1 2 3"')
    for number, face in faces.items():
        if face and max(face) >= len(points):
            raise source.error(f"there is no vertex {max(face) + 1}; the file has {len(points):,}", number)
    with source.blame():
        check_limit(len(faces), MAX_TILES, "faces", "the mesh")
    places = np.array(points).reshape(-1, 3)[[vertex for face in faces.values() for vertex in face]]
    try:
        return Board.from_tiling(joined(places, np.array([len(face) for face in faces.values()])))
    except TileError as error:
        raise source.error(str(error), list(faces)[error.tile]) from None


def _statements(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The words of each statement, with the line on which it ends. A backslash carries it on to the next."""
    words: list[str] = []
    for number, line in source.lines():
        text = line.partition("#")[0].rstrip()
        words += text.removesuffix("\\").split()
        if words and not text.endswith("\\"):
            yield number, words
            words = []
    if words:
        raise source.error("the last line ends in a backslash, so the file seems to be cut short")


def _point(source: Source, number: int, words: list[str]) -> list[float]:
    """A weight or a colour may follow the coordinates, and a flat mesh may leave out the third."""
    try:
        if len(words) >= 2:
            return [*map(float, words), 0.0][:3]
    except ValueError:
        pass
    raise source.error(f'a vertex is three numbers, as in "v 0 1.5 2", not {quote(" ".join(words))}', number)


def _vertex(source: Source, number: int, word: str, so_far: int) -> int:
    """Vertices count from 1, or back from the latest with -1. Texture and normal follow after slashes."""
    match = _CORNER.fullmatch(word)
    if match is None or not (vertex := int(match[1])) or vertex < -so_far:
        raise source.error(f"{quote(word)} is not the number of a vertex; they count from 1", number)
    return vertex - 1 if vertex > 0 else so_far + vertex
