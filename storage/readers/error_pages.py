"""What a server sends in place of the file or the article that was asked for."""

import re
from http import HTTPStatus

from negfocus_storage.readers.records import Unreadable

_LONGEST = 1500  # an article may be headed "Access denied", but it goes on for longer
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|title|error)\b", re.I
)
_PHRASES = [re.escape(status.phrase) for status in HTTPStatus if status >= 400]
_CODE = r"(?:http(?:/[\d.]+)? )?(?:(?:server )?error(?: code)? |status )?[45]\d\d"
_NOTICE = "|".join(
    [
        *(phrase for phrase in _PHRASES if " " in phrase),  # "Conflict" and "Gone" need their code
        "forbidden|unauthori[sz]ed|(?:server |application |database )?error|access denied",
        r"(?:(?:the |this )?(?:page|file|article|content) )(?:not found|unavailable|(?:could ?n.t|can ?n?.t) be found)",
        r"(?:service|site) (?:is )?(?:temporarily |currently )?unavailable|(?:site )?(?:down for|under) maintenance",
        "gateway time-out|rate limit exceeded|just a moment|attention required|are you a robot|something went wrong",
    ]
)
_HEADING = re.compile(
    rf"(?:(?:oops|sorry)\W+)?(?:{_CODE}(?:\W+error)?(?:\W+(?:{_NOTICE}|{'|'.join(_PHRASES)}))?|{_NOTICE})[.!?…]*", re.I
)
_API_ERROR = re.compile(
    r'\s*(?:\{\s*"(?:errors?|message|status|statusCode|code|detail)"\s*:|(?:<\?xml[^>]*>\s*)?<Error>)'
)
_SEPARATOR = re.compile(r" [|\-–—·»] ")


def check_not_web_page(start: bytes) -> None:
    """For a file whose ending promises something else."""
    if _WEB_PAGE.match(start):
        raise Unreadable(
            "malformed",
            "The file holds a web page, such as a server's error page, and not what its ending says. "
            "Download it again; or, if the page is an article, end its name in .html.",
        )


def check_not_error(text: str, *headings: str | None) -> None:
    """Refuses a short text whose first line or heading is a server's notice, such as "404 Not Found | Gazette"."""
    if len(text) > _LONGEST:
        return
    for heading in filter(None, (*headings, text.strip().partition("\n")[0])):
        heading = " ".join(heading[:200].split())
        if any(map(_HEADING.fullmatch, _SEPARATOR.split(heading))):
            raise _error(heading)
    if _API_ERROR.match(text):
        raise _error(" ".join(text.split())[:100])


def _error(said: str) -> Unreadable:
    return Unreadable("status", f"This is a server's error page ({said}), not an article. Download it again.")
