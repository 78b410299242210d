"""Holds a parsed input to the rules of its grammar."""

from upsolve.core.errors import InputError
from upsolve.core.wording import quote
from upsolve.formats.describing import show
from upsolve.formats.grammar import Call, Rule, names_in
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Check, Plan
from upsolve.formats.tables import Table


def holds(table: Table, term: Call) -> bool:
    return False not in table.column(term)


def is_legal(table: Table) -> bool:
    return all(holds(table, check.term) for check in table.plan.checks)


def broken(table: Table) -> list[Rule]:
    rules = (check.rule for check in table.plan.checks if not holds(table, check.term))
    return list(dict.fromkeys(rules))


class BrokenRule(InputError):
    """An input that fits the layout, but breaks a rule."""

    def __init__(self, cause: str, rule: Rule | None = None) -> None:
        super().__init__(cause)
        self.rule = rule


def validate(plan: Plan, data: bytes) -> Table:
    """The parsed input, or an InputError that says what is wrong with it."""
    table = parse(plan, data)
    for check in plan.checks:
        if not holds(table, check.term):
            cause = f"it breaks `{show(check.rule.condition)}`{_culprits(table, check)}"
            raise BrokenRule(cause, check.rule)
    return table


def _culprits(table: Table, check: Check) -> str:
    """The single values at the first place where the rule is broken."""
    scope, at = table.plan.scope_of(check.term), table.column(check.term).index(False)
    slots = {key: table.plan.slots[key] for key in names_in(check.term)}
    values = [
        f"{slot.name} is {quote(str(table.column(key, scope)[at]))}"
        for key, slot in slots.items()
        if slot.scope in scope.path
    ]
    return f", since {' and '.join(values)}" if values else ""
