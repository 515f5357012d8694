from negfocus_storage.folder import Stat


def test_a_file_on_hugging_face_is_known_again_until_its_content_changes():
    """That store gives neither an ETag nor a time, and a file without a stamp is read every night."""
    listed = {"name": "datasets/desk/wire/a.jsonl", "size": 90, "type": "file", "lfs": None, "last_commit": None}
    first, edited = (Stat.of(listed | {"blob_id": blob}).stamp for blob in ("5f1c", "a07e"))
    assert first and edited and first != edited
