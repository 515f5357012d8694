import gzip
import io
import tarfile
import zipfile

import pytest

from tests.storage.readers.samples import ARTICLE, TEXT, as_jsonl, as_tar, as_zip, read, summary

SHORT = "It is not so."
PACKERS = {"zip": as_zip, "tar": as_tar, "tgz": lambda members: gzip.compress(as_tar(members))}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("ending", PACKERS)
def test_each_member_has_a_place_of_its_own(tmp_path, ending):
    members = [
        ("a.txt", SHORT.encode()),
        ("a.txt", SHORT.encode()),
        ("__MACOSX/._a.txt", b"\0"),
        ("x/.DS_Store", b"\0"),
        ("photo.jpg", b"\xff"),
        ("false.parquet", b"PAR1"),
        ("inner.zip", as_zip([("b.jsonl", as_jsonl([ARTICLE]))])),
    ]
    outcomes = read(tmp_path / f"a.{ending}", PACKERS[ending](members))
    assert summary(outcomes) == [SHORT, SHORT, "format", "malformed", TEXT]
    assert [each.place for each in outcomes] == [
        "a.txt",
        "a.txt (2)",
        "photo.jpg",
        "false.parquet",
        "inner.zip, b.jsonl, line 1",
    ]


@pytest.mark.parametrize("ending", PACKERS)
def test_members_are_never_written_by_their_names(tmp_path, monkeypatch, ending):
    (inside := tmp_path / "inside").mkdir()
    monkeypatch.chdir(inside)
    members = [(name, SHORT.encode()) for name in ("../out.txt", str(tmp_path / "absolute.txt"))]
    assert summary(read(inside / f"a.{ending}", PACKERS[ending](members))) == [SHORT, SHORT]
    assert {path.name for path in tmp_path.rglob("*")} == {"inside", f"a.{ending}"}


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "secret.txt").write_text(SHORT)
    link = tarfile.TarInfo("a.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.txt")
    assert summary(read(tmp_path / "a.tar", link.tobuf() + bytes(1024))) == ["format"]


def test_a_members_name_need_not_be_utf8(tmp_path):
    [document] = read(tmp_path / "a.tar", as_tar([("caf\udce9.txt", SHORT.encode())]))
    assert document.place == "caf\\udce9.txt"


@pytest.mark.parametrize("kept", [1024, 1100])
def test_a_tar_file_cut_between_members_is_reported(tmp_path, kept):
    data = as_tar([("a.txt", SHORT.encode()), ("b.txt", SHORT.encode())])
    assert summary(read(tmp_path / "a.tar", data[:kept])) == [SHORT, "malformed"]


def test_a_damaged_zip_member_costs_only_itself(tmp_path):
    data = as_zip([("a.txt", b"It was not so."), ("b.txt", SHORT.encode())], zipfile.ZIP_STORED)
    assert summary(read(tmp_path / "a.zip", data.replace(b"was", b"has"))) == ["malformed", SHORT]


def test_an_encrypted_member_is_rejected(tmp_path):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("a.txt", SHORT)
        archive.infolist()[0].flag_bits |= 1
    [reject] = read(tmp_path / "a.zip", out.getvalue())
    assert "password" in reject.reason


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_every_zip_method_is_read(tmp_path, method):
    assert summary(read(tmp_path / "a.zip", as_zip([("a.jsonl", as_jsonl([ARTICLE] * 50))], method))) == [TEXT] * 50
