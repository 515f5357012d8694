import gzip

import numpy as np
import pytest

from negfocus.errors import NegfocusError
from negfocus.paper.vectors import look_up
from negfocus.paper.vectors.encoder import Encoder, pack_encoder
from negfocus.paper.vectors.glove import Glove, pack_glove
from tests.tiny import save_tiny_encoder

GLOVE = "may 1 0\nMay 0 1\n. . . 2 2\nnot -1 1\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", GLOVE.encode()),
        ("windows.txt", GLOVE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("fasttext.vec.gz", gzip.compress(("4 2\n" + GLOVE.replace("\n", " \n")).encode())),
    ],
)
def test_glove_tries_a_word_as_written_then_in_lower_case_then_takes_the_mean(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    sentence = ("May", "MAY", "n’t", "unheard")
    found = look_up(Glove(pack_glove(str(tmp_path / name))), [sentence])
    assert found[sentence].tolist() == [[0, 1], [1, 0], [-1, 1], [0.5, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no word vectors"),
        ("may 1 0\nnot 1\n", "line 2: expected a word and 2 numbers"),
        ("may 1 0\nnot 1 nan\n", "line 2: expected a word and 2 numbers"),
        ("may,1,0\n", "line 1: expected a word and its numbers"),
    ],
)
def test_a_file_that_is_not_glove_is_refused_at_its_line(tmp_path, content, message):
    (tmp_path / "glove.txt").write_text(content)
    with pytest.raises(NegfocusError, match=message):
        pack_glove(str(tmp_path / "glove.txt"))


def test_the_stand_in_gives_each_word_a_vector_whatever_its_batch_and_length(tmp_path):
    encoder = Encoder(pack_encoder(save_tiny_encoder(tmp_path), None), "cpu")
    short, long = ["It", "did", "not", "rain"], ["unseasonably", "wet"] * 400
    together = encoder.embed([long, short, short * 3])
    assert [vectors.shape for vectors in together] == [(800, 32), (4, 32), (12, 32)]
    np.testing.assert_allclose(together[1], encoder.embed([short])[0], atol=1e-5)
