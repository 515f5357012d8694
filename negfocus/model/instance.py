"""A negation whose parts are given, as the shared tasks give them, for a model to fill in one more."""

from dataclasses import dataclass

from negfocus.model.labels import WordRole


@dataclass(frozen=True, slots=True)
class Instance:
    """Every position indexes `words`, which are the corpus's own tokens."""

    words: tuple[str, ...]
    cue: tuple[int, ...]  # may have a gap (neither ... nor), or be a word with a negative affix
    verb: int | None = None  # CD-SCO names none
    roles: tuple[WordRole, ...] = ()  # the verb's, in order, without the verb and the cue
    previous: tuple[str, ...] = ()  # the sentences on either side
    next: tuple[str, ...] = ()
