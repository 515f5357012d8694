"""Holds a file of predictions to the sentences and words of its gold file."""

from collections.abc import Sequence

from negfocus.errors import NegfocusError


def check_aligned(path: str, found: Sequence[tuple[int, Sequence[str]]], expected: Sequence[Sequence[str]]) -> None:
    """`found` has each sentence's first line and its tokens. An empty token stands for any."""
    advice = "Predictions must have the gold file's sentences and words, in its order."
    line = 1
    for (first, tokens), wanted in zip(found, expected, strict=False):
        for line, (token, gold) in enumerate(zip(tokens, wanted, strict=False), first):
            if token and token != gold:
                raise NegfocusError(f"{path}, line {line}: found {token!r} where the gold file has {gold!r}. {advice}")
        if len(tokens) != len(wanted):
            problem = f"the sentence has {len(tokens)} words, but {len(wanted)} in the gold file"
            raise NegfocusError(f"{path}, line {first}: {problem}. {advice}")
    if len(found) != len(expected):
        line = found[len(expected)][0] if len(found) > len(expected) else line
        problem = f"the file has {len(found)} sentences, but the gold file has {len(expected)}"
        raise NegfocusError(f"{path}, line {line}: {problem}. {advice}")
