"""Text from outside, made safe to show."""

import re


def printable(text: str) -> str:
    """File names and reasons come from outside, so control characters are spelled out."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)
