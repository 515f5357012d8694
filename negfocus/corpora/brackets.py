"""The bracketed role columns of the CoNLL shared tasks: `(A0*`, `*`, `*)`."""

from collections.abc import Iterable


def read_brackets(cells: Iterable[str]) -> list[tuple[str, int, int]]:
    """Each bracket's label, first token and end."""
    spans: list[tuple[str, int, int]] = []
    opened: list[tuple[str, int]] = []
    for position, cell in enumerate(cells):
        before, star, after = cell.partition("*")
        opened += [(label, position) for label in before.split("(")[1:]]
        if not star or after.count(")") > len(opened):
            raise ValueError(f"{cell!r} at token {position + 1} does not belong in a bracketed role column")
        spans += [(*opened.pop(), position + 1) for _ in range(after.count(")"))]
    if opened:
        raise ValueError(f"the role {opened[-1][0]} is never closed")
    return spans


def write_brackets(spans: Iterable[tuple[str, int, int]], size: int) -> list[str]:
    """The column of `size` tokens that `read_brackets` reads as these disjoint spans."""
    cells = ["*"] * size
    for label, start, end in spans:
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells
