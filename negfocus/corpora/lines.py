"""Numbered lines of a label file, and errors that point at one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import fsspec
from pydantic import ValidationError

from negfocus.errors import NegfocusError


def read_lines(path: str) -> Iterator[tuple[int, str]]:
    """Every line of a UTF-8 file, plain or compressed, with its number and without its ending."""
    try:
        with fsspec.open(path, "rt", encoding="utf-8-sig", compression="infer", expand=False) as lines:
            for number, line in enumerate(lines, 1):
                yield number, line.rstrip("\n")
    except FileNotFoundError:
        raise NegfocusError(f"{path} does not exist.") from None
    except UnicodeDecodeError:
        raise NegfocusError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError) as error:
        raise NegfocusError(f"{path} cannot be read: {error}.") from None


def read_records(path: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    return ((number, line) for number, line in read_lines(path) if line.strip())


def read_blocks(path: str) -> Iterator[tuple[int, list[list[str]]]]:
    """The sentences of a file in columns, each with the number of its first line."""
    block: list[list[str]] = []
    first = 0
    for number, line in read_lines(path):
        if line.strip():
            first = first if block else number
            block.append(line.split())
        elif block:
            yield first, block
            block = []
    if block:
        yield first, block


def write_blocks(path: str, blocks: Iterable[list[list[str]]]) -> None:
    """Columns between tabs, and a blank line after every sentence, as the official scorers expect."""
    text = "".join("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in blocks)
    try:
        with fsspec.open(path, "wb", compression="infer", expand=False) as file:
            file.write(text.encode(errors="replace"))
    except (OSError, ValueError, ImportError) as error:
        raise NegfocusError(f"{path} cannot be written: {error}.") from None


@contextmanager
def at_line(path: str, number: int) -> Iterator[None]:
    """Report a `ValueError` as a bad label at this place."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise NegfocusError(f"{path}, line {number}: {field and f'{field}: '}{problem['msg']}.") from None
    except ValueError as error:
        raise NegfocusError(f"{path}, line {number}: {error}.") from None
