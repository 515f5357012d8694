"""URLs without their passwords and tokens. Only these forms are stored, logged or shown."""

import hashlib
import re

# A password may hold a / or ? that nobody escaped. What follows the colon is then no port number.
_LOGIN = re.compile(r"(?<=://)(?:[^/?#]*@|[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^@]*@)")
_CHAIN = re.compile(r"::(?=\w+://)")
_NAME_IS_NO_LOGIN = ("abfs://", "abfss://", "wasbs://", "oci://")  # these write container@account
_SIGNING = re.compile(
    r"^x-(amz|goog|oss)-|^key-pair-id$|^s(v|s|p|e|t|r|i|rt|ip|pr|ig|k[tesv]|k[ot]id)$"  # S3, CloudFront, Azure
    r"|token|sign|secret|pass|pwd|auth(?!or$)|key$|keyid|accessid|credential|session|expir|^exp$|policy|hmac|jwt|nonce",
    re.IGNORECASE,
)
_HARMLESS = frozenset(
    "category cat count date day download edition feed file filename format from id lang language limit month name "
    "offset output p page per_page q query section since site size skip sort start tag to topic type until year".split()
)
_NESTED = re.compile(r"[=;@]|%3[ad]", re.IGNORECASE)  # a value that holds a URL or parameters of its own
_DIGESTED = re.compile(r"~[0-9a-f]{8}")
_URL = re.compile(r"\b[a-z][a-z0-9+]{0,15}://[^\s\"<>]*[^\s\"<>'.,:;)]", re.IGNORECASE)


def is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def host_of(url: str) -> str:
    """Without a leading www. Empty for what is no URL."""
    return url.partition("://")[2].partition("/")[0].lower().removeprefix("www.")


def public_name(url: str) -> str:
    """The same for a URL that is signed anew. A value that may or may not be a secret is replaced by a digest."""
    if "://" not in url or url.startswith("/"):
        return url
    if len(chain := _CHAIN.split(url)) > 1:
        return "::".join(map(public_name, chain))
    if not url.startswith(_NAME_IS_NO_LOGIN):
        url = _LOGIN.sub("", url)
    if not is_http(url):
        return url
    url, _, fragment = url.partition("#")
    address, _, query = url.partition("?")
    kept = "&".join(filter(None, map(_public_parameter, query.split("&"))))
    return address + (kept and f"?{kept}") + (f"#{fragment}" if fragment.isdigit() and len(fragment) < 5 else "")


def login_of(url: str) -> str:
    """A digest of the user's name, if any, which tells two accounts on one host apart."""
    return _digest(match[0].partition(":")[0] if (match := _LOGIN.search(url)) else "")


def scrub(text: str) -> str:
    """A message with each URL in its public form."""
    return _URL.sub(lambda match: public_name(match[0]), text)


def _public_parameter(parameter: str) -> str | None:
    name, equals, value = parameter.partition("=")
    if not parameter or (equals and name.lower() in _HARMLESS and not _NESTED.search(value)):
        return parameter
    if equals and _SIGNING.search(name):
        return None
    name, value = (f"{name}=", value) if equals and value.strip("=") else ("", parameter)
    return name + (value if _DIGESTED.fullmatch(value) else f"~{_digest(value)}")


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:8]
