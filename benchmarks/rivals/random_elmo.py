"""Random ELMo weights, in the layout of the published HDF5 files. Run it with AllenNLP's Python.

python random_elmo.py OPTIONS.json WEIGHTS.hdf5
"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np


def write_weights(options: Path, weights: Path) -> None:
    settings = json.loads(options.read_text())
    cnn, lstm = settings["char_cnn"], settings["lstm"]
    letter, width, cell = cnn["embedding"]["dim"], lstm["projection_dim"], lstm["dim"]
    filters = sum(count for _, count in cnn["filters"])
    shapes = {"char_embed": (261, letter), "CNN_proj/W_proj": (filters, width), "CNN_proj/b_proj": (width,)}
    for i, (size, count) in enumerate(cnn["filters"]):
        shapes |= {f"CNN/W_cnn_{i}": (1, size, letter, count), f"CNN/b_cnn_{i}": (count,)}
    for i in range(cnn["n_highway"]):
        for gate in ("transform", "carry"):
            shapes |= {f"CNN_high_{i}/W_{gate}": (filters, filters), f"CNN_high_{i}/b_{gate}": (filters,)}
    for direction in range(2):
        for layer in range(lstm["n_layers"]):
            home = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            shapes |= {f"{home}/W_0": (2 * width, 4 * cell), f"{home}/B": (4 * cell,), f"{home}/W_P_0": (cell, width)}
    random = np.random.default_rng(0)
    with h5py.File(weights, "w") as file:
        for name, shape in shapes.items():
            # Scaled like trained weights, since saturated gates give denormal numbers, which are slow.
            file[name] = random.standard_normal(shape, np.float32) / np.float32(np.prod(shape[:-1]) ** 0.5)


if __name__ == "__main__":
    write_weights(*map(Path, sys.argv[1:]))
