import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.urls import public_name, scrub


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://me:SECRET@host/a.jsonl", "https://host/a.jsonl"),
        ("https://SECRET@host:8080/a.jsonl#SECRET", "https://host:8080/a.jsonl"),
        ("ftp://me:SE/CR?ET@host/a*.jsonl", "ftp://host/a*.jsonl"),
        ("sftp://me:SEC@RET@host/a.jsonl", "sftp://host/a.jsonl"),
        ("https://host/a?X-Amz-Date=1&X-Amz-Signature=SECRET&page=2", "https://host/a?page=2"),
        ("https://host/a?sv=1&se=2026&sp=r&sig=SECRET", "https://host/a"),
        ("https://host/a?Expires=1&Signature=SECRET&Key-Pair-Id=K", "https://host/a"),
        ("https://host/a?api-key=SECRET&section=world", "https://host/a?section=world"),
        ("zip://a.jsonl::https://me:SECRET@host/a.zip?token=SECRET", "zip://a.jsonl::https://host/a.zip"),
    ],
)
def test_secrets_are_dropped(url, name):
    assert public_name(url) == name
    assert scrub(f"Cannot read {url}: 403, url='{url}'.") == f"Cannot read {name}: 403, url='{name}'."


@pytest.mark.parametrize("query", ["k={}", "{}", "{}==", "file=https%3A%2F%2Fhost%2Fa%3Fsig%3D{}", "page=2;k={}"])
def test_a_value_that_may_be_a_secret_is_hidden_but_still_tells_inputs_apart(query):
    first, second = (public_name(f"https://host/a?{query.format(value)}") for value in ("SECRET", "OTHER"))
    assert "SECRET" not in first and first != second


@pytest.mark.parametrize(
    "name",
    [
        "/news/me:you@home?.txt",
        "s3://news/a?.jsonl",
        "hf://datasets/a/b@v1/c.csv",
        "https://host:80/@me/a",
        "http://[::1]:80/a@b",
    ],
)
def test_other_names_are_left_alone(name):
    assert public_name(name) == name


@given(st.text("ak=&?#/:@;1~", max_size=20))
def test_a_public_name_is_its_own(rest):
    assert public_name(name := public_name(f"https://host/{rest}")) == name
