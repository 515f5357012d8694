"""The script that process.py runs under AllenNLP's Python 3.10, where negfocus is not installed.

Each line of standard input is a request, and gets one line on the descriptor that the argument names.
The first request opens a service, and the others call its methods.
"""

import base64
import json
import os
import queue
import signal
import sys
import threading
from typing import Any


class Srl:
    def __init__(self, archive: str, overrides: dict[str, Any]) -> None:
        import allennlp_models.structured_prediction  # noqa: F401, which registers the models and their reader
        from allennlp.models.archival import load_archive

        loaded = load_archive(archive, overrides=overrides)
        self._model, self._reader = loaded.model.eval(), loaded.validation_dataset_reader
        bert = getattr(self._model, "bert_model", None)
        self._most_pieces = bert.config.max_position_embeddings if bert else sys.maxsize

    def tag(self, frames: list[tuple[list[str], int]]) -> list[list[str]]:
        """Each word's BIO tag, for each sentence and the place of its verb."""
        starts, instances = zip(*(self._fitting(words, verb) for words, verb in frames), strict=True)
        outputs = self._model.forward_on_instances(list(instances))
        return [
            (["O"] * start + output["tags"] + ["O"] * len(words))[: len(words)]
            for start, output, (words, _) in zip(starts, outputs, frames, strict=True)
        ]

    def _fitting(self, words: list[str], verb: int) -> tuple[int, Any]:
        """As much of the sentence around the verb as BERT has positions for, and where that starts."""
        from allennlp.data import Token

        reach = len(words)
        while True:
            kept = range(max(0, verb - reach), min(len(words), verb + reach + 1))
            instance = self._reader.text_to_instance([Token(words[i]) for i in kept], [int(i == verb) for i in kept])
            if len(instance["tokens"]) <= self._most_pieces or not reach:
                return kept.start, instance
            reach = reach * 3 // 4


class Elmo:
    def __init__(self, options: str, weights: str) -> None:
        from allennlp.modules import elmo

        self._ids = elmo.batch_to_ids
        self._elmo = elmo.Elmo(options, weights, num_output_representations=1, dropout=0).eval()

    def width(self) -> int:
        return self._elmo.get_output_dim()

    def embed(self, sentences: list[list[str]]) -> list[str]:
        """Each sentence's (words, width) little-endian floats, in Base64."""
        # ELMo starts a batch from the states that the last one left, which would make a vector depend on the order.
        self._elmo._elmo_lstm._elmo_lstm.reset_states()
        vectors = self._elmo(self._ids(sentences))["elmo_representations"][0].numpy().astype("<f4")
        return [
            base64.b64encode(own[: len(words)].tobytes()).decode()
            for own, words in zip(vectors, sentences, strict=True)
        ]


def listen(requests: queue.SimpleQueue) -> None:
    """Standard input closes however the parent dies. A thread sees that even in the middle of a long call."""
    try:
        for line in sys.stdin.buffer:
            requests.put(json.loads(line))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to answer
    answers, requests = os.fdopen(int(sys.argv[1]), "w"), queue.SimpleQueue()
    os.set_inheritable(answers.fileno(), False)
    threading.Thread(target=listen, args=[requests], daemon=True).start()
    service, stage = None, "import"
    while request := requests.get():
        try:
            if service:
                answer = {"result": getattr(service, request["method"])(**request["arguments"])}
            else:
                import allennlp.models  # noqa: F401
                import torch

                stage = "run"
                torch.set_grad_enabled(False)
                torch.set_num_threads(request["threads"] or torch.get_num_threads())
                service = {"srl": Srl, "elmo": Elmo}[request["service"]](**request["arguments"])
                answer = {"result": None}
        except Exception as error:
            answer = {"error": " ".join(f"{type(error).__name__}: {error}".split())[:500], "stage": stage}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
