r"""Tracing a huge maze with NumPy: a table crosses a 4x4 tile in one step, for all walkers at once.

NumPy cannot speed up one walker on one very long path, so the paths are cut into short legs. The
tiles in every 64th row and column are stations. A walker starts at each courtier and at each way
into each station, and stops at the next station or courtier. Pointer doubling then joins the
legs. The cost is O(RC) array work, whatever the paths look like.

A tile has 16 ports, or ways in and out, numbered like the courtiers of a 4x4 garden. A walker's
state is the tile that it is entering, and the port by which it left the tile before.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from upsolve.gardener.model import Maze, courtier_at, entrance

Indices = NDArray[np.intp]
Ports = NDArray[np.uint8]

SIDE = 4
PORTS = 4 * SIDE
STATION_GAP = 64  # tiles
_CELLS_AT_ONCE = 1 << 22

# The port of the next tile that lies against each port: top against bottom, left against right.
_FACING = np.array([11, 10, 9, 8, 15, 14, 13, 12, 3, 2, 1, 0, 7, 6, 5, 4])


def trace(maze: Maze) -> list[int]:
    """Whom each courtier reaches."""
    rows, columns = len(maze), len(maze[0])
    reached = _trace_tiles(_tile_codes(maze))
    # A path that enters the padding runs diagonally between its "\" hedges and never comes back,
    # so padding changes the courtiers' numbers but not who is joined to whom.
    padded = np.arange(2 * (rows + columns))
    padded[columns:] += 2 * (-columns % SIDE)
    padded[2 * columns + rows :] += 2 * (-rows % SIDE)
    original = np.empty_like(reached)
    original[padded] = np.arange(len(padded))
    return list(original[reached[padded]].tolist())


def _tile_codes(maze: Maze) -> NDArray[np.uint16]:
    r"""Each tile as 16 bits in reading order, 1 for "/". Partial tiles are padded with "\"."""
    rows, columns = len(maze), len(maze[0])
    codes = np.zeros((-(-rows // SIDE), -(-columns // SIDE)), np.uint16)
    band = _CELLS_AT_ONCE // (SIDE * columns) + 1  # rows of tiles
    for top in range(0, len(codes), band):
        text = "".join(maze[SIDE * top : SIDE * (top + band)]).encode()
        slashes = np.frombuffer(text, np.uint8).reshape(-1, columns) == ord("/")
        for bit in range(SIDE * SIDE):
            cells = slashes[bit // SIDE :: SIDE, bit % SIDE :: SIDE]
            codes[top : top + len(cells), : cells.shape[1]] |= cells * np.uint16(1 << bit)
    return codes


@cache
def _exits() -> Ports:
    """The port by which a walker leaves a tile, indexed by 16 * the tile's code + its last port."""
    exits = np.empty((1 << SIDE * SIDE, PORTS), np.uint8)

    def shine(codes: Indices, port: int, row: int, column: int, down: int, right: int) -> None:
        if not (0 <= row < SIDE and 0 <= column < SIDE):
            exits[codes, port] = courtier_at(SIDE, SIDE, row, column)
        elif len(codes):
            slash = codes & (1 << SIDE * row + column) != 0
            shine(codes[slash], port, row - right, column - down, -right, -down)
            shine(codes[~slash], port, row + right, column + down, right, down)

    for port, facing in enumerate(_FACING.tolist()):
        shine(np.arange(len(exits)), port, *entrance(SIDE, SIDE, facing))
    return exits.ravel()


def _trace_tiles(codes: NDArray[np.uint16]) -> Indices:
    """Whom each courtier reaches, in a maze of whole tiles."""
    height, width = codes.shape
    stride = width + 2  # A border of tiles is added, for the courtiers to stand in.
    step = np.repeat([-stride, 1, stride, -1], SIDE)
    offsets = np.pad(codes, 1).astype(np.int32).ravel()
    offsets *= PORTS  # where each tile's part of the table of exits begins

    outside, port_out = _courtier_places(height, width)
    is_station = np.zeros((height + 2, stride), bool)
    is_station[STATION_GAP:-1:STATION_GAP, 1:-1] = True
    is_station[1:-1, STATION_GAP:-1:STATION_GAP] = True
    stations = np.flatnonzero(is_station)
    courtiers = len(outside)

    # Leg k starts at courtier k, and the stations' legs follow. All take their first step now,
    # since the stations' codes are about to be overwritten.
    tile = np.concatenate([outside - step[port_out], np.repeat(stations, PORTS)])
    port = np.concatenate([_FACING[port_out], np.tile(np.arange(PORTS), len(stations))])
    port = _exits()[offsets[tile] + port]
    tile += step[port]

    # Mark the stops: there, offsets + port is the next leg's number less the number of legs.
    offsets[outside] = np.arange(courtiers) - port_out - len(tile)
    offsets[stations] = courtiers + PORTS * np.arange(len(stations)) - len(tile)
    ends = _run_legs(offsets, step, tile, port) + len(tile)

    reached = ends[:courtiers].copy()
    ends[:courtiers] = np.arange(courtiers)  # A walker who reaches a courtier stays there.
    while reached.max() >= courtiers:
        reached = ends[reached]
        ends = ends[ends]
    return reached


def _courtier_places(height: int, width: int) -> tuple[Indices, Indices]:
    """For each courtier, the tile of the border and the port by which a walker arrives."""
    stride = width + 2
    across, down = np.arange(1, width + 1), stride * np.arange(1, height + 1)
    sides = [across, down + width + 1, across[::-1] + stride * (height + 1), down[::-1]]
    ports = [np.tile(np.arange(SIDE) + SIDE * k, len(side)) for k, side in enumerate(sides)]
    return np.repeat(np.concatenate(sides), SIDE), np.concatenate(ports)


def _run_legs(offsets: NDArray[np.int32], step: Indices, tile: Indices, port: Ports) -> Indices:
    """Advance every walker to a stop, and return the negative ``offsets + port`` found there."""
    exits = _exits()
    ends = np.empty_like(tile)
    walker = np.arange(len(tile))
    while len(walker):
        key = offsets.take(tile) + port
        if key.min() < 0:
            going = key >= 0
            ends[walker[~going]] = key[~going]
            walker, tile, key = walker[going], tile[going], key[going]
        port = exits.take(key)
        tile += step.take(port)
    return ends
