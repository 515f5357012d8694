"""Files in the shared tasks' columns, from a notation that can be read."""

import re


def cd_sco(path, *sentences):
    """A sentence is its words, then (cue, scope, event) for each negation. `un=unable` marks a part of a word."""
    lines = []
    for number, (text, *negations) in enumerate(sentences):
        columns = [
            {mark.rpartition("=")[2]: mark.partition("=")[0] for mark in marks.split()}
            for negation in negations
            for marks in negation
        ]
        for i, word in enumerate(text.split()):
            tag = word if word in ("-LRB-", "-RRB-") or not re.search(r"\w", word) else "NN"
            cells = [column.get(word, "_") for column in columns] or ["***"]
            lines.append("\t".join(["story", str(number), str(i), word, word, tag, "*", *cells]))
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def pb_foc(path, *instances, ids=False):
    """An instance is a target, or (previous, target, next). In a target, `[A1 the !bus]` is a role with a marked word.

    With `ids` the file is laid out as the paper's authors' copy, whose context has no focus column.
    """
    blocks = []
    for instance in instances:
        before, target, after = ("Rain fell .", instance, "Night came .") if isinstance(instance, str) else instance
        context = ["-"] if ids else ["-", "*"]
        blocks += [
            [[word, *context] for word in before.split()],
            list(_target(target)),
            [[word, *context] for word in after.split()],
        ]
    lines = []
    for number, rows in enumerate(blocks):
        prefix = ["wsj_0001.mrg", "0", "23", str(number)] if ids else []
        lines += [" ".join([*prefix, w, str(i + 1), "NN O * * 0 dep", *rest]) for i, (w, *rest) in enumerate(rows)]
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def _target(text):
    for label, word, close in re.findall(r"(?:\[([A-Z][\w-]*) )?(\S+?)(\]?)(?=\s|$)", text):
        role = (f"({label}*" if label else "*") + ")" * bool(close)
        yield [word.lstrip("!"), role, "N" if label == "V" else "-", "FOCUS" if word.startswith("!") else "*"]
