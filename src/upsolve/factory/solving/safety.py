"""Whether a factory is safe, and a day that leaves a machine idle when it is not.

A factory is safe exactly when every component is balanced and complete. ``bad_day`` follows the
alternating-path proof of `upsolve editorial factory`.
"""

from collections import Counter
from typing import NamedTuple

from upsolve.factory.model import Factory, Pair, component_shapes
from upsolve.factory.skills import Skills


class BadDay(NamedTuple):
    """A day that leaves the machines in ``idle`` with no worker.

    First the workers in ``choices`` arrive, in that order, and take those machines. Then the
    ``stuck`` workers arrive, and every machine that they know is taken.
    """

    choices: tuple[Pair, ...]
    stuck: tuple[int, ...]
    idle: tuple[int, ...]


def is_safe(factory: Factory) -> bool:
    """Whether every machine gets a worker, whatever the order and the choices. Near linear.

    >>> is_safe(Factory(["10", "01"])), is_safe(Factory(["11", "01"]))
    (True, False)
    """
    shapes = component_shapes(factory)
    balanced = all(workers == machines for workers, machines in shapes)
    return balanced and factory.skill_count == sum(workers**2 for workers, _ in shapes)


def bad_day(factory: Factory) -> BadDay | None:
    """A day that leaves a machine idle, or None if the factory is safe. Near linear.

    >>> bad_day(Factory(["11", "01"]))
    BadDay(choices=((0, 1),), stuck=(1,), idle=(0,))
    """
    # Play any one day. Either it is bad already, or it gives each worker a machine of their own.
    choices = enumerate(factory.skills.first_choices())
    day = {worker: machine for worker, machine in choices if machine is not None}
    if len(day) == factory.size:
        chain = _spoiling_chain(factory.skills, day)
        if not chain:
            return None
        # Each worker in the chain takes the next one's machine, which leaves the last one stuck.
        day.update(zip(chain, [day[worker] for worker in chain[1:]], strict=False))
        del day[chain[-1]]
    everyone, taken = range(factory.size), set(day.values())
    stuck = tuple(worker for worker in everyone if worker not in day)
    idle = tuple(machine for machine in everyone if machine not in taken)
    return BadDay(tuple(day.items()), stuck, idle)


def _spoiling_chain(skills: Skills, own: dict[int, int]) -> tuple[int, ...]:
    """Workers who each know the next one's own machine, while the last does not know the first's.

    Workers with equal rows own machines in that row. If they always own all of it, the factory is
    made of complete squares, and is safe. If not, some worker a knows the machine of a worker b
    with another row, and the chain is among a, b and the owner c of a machine where they differ.
    """
    alike = Counter(skills.rows)
    a = next((w for w, row in enumerate(skills.rows) if alike[row] < skills.degree(w)), None)
    if a is None:
        return ()
    owner = {machine: worker for worker, machine in own.items()}
    b = next(owner[m] for m in skills.known(a) if skills.rows[owner[m]] != skills.rows[a])
    if not skills.knows(b, own[a]):
        return a, b
    c = owner[min(set(skills.known(a)) ^ set(skills.known(b)))]
    if skills.knows(a, own[c]):
        a, b = b, a  # so that b is the one who knows c's machine
    return (c, b, a) if skills.knows(c, own[b]) else (b, c)
