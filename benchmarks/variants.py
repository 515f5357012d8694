"""Table 2 of the paper: train its four variants, and score them beside the default model and a fixed order of roles.

Every system is given the test file's verbs and roles. The same command goes on from its checkpoints in --work.
"""

import argparse
import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import negfocus
from negfocus.corpora.instances import focus_of, instances_of
from negfocus.model.files import SHIPPED
from negfocus.paper import DESIGN
from negfocus.paper.recipe import PaperRecipe
from negfocus.paper.settings import VARIANTS, Design
from negfocus.paper.train import train_paper
from negfocus.paper.training_sets import Inside, exact_f1
from negfocus.retraining import choose_recipe
from negfocus.scoring.bootstrap import difference_interval
from negfocus.scoring.fixed_order import fixed_order
from negfocus.training.gather import gather, read_corpus

DEFAULT, FIXED = "the default model", "a fixed order of roles"
EFFECTS = {
    "Scope, without context": ("nn+scope", "nn"),
    "Scope, with context": ("nn+scope+context", "nn+context"),
    "Context, without scope": ("nn+context", "nn"),
    "Context, with scope": ("nn+scope+context", "nn+scope"),
    "The paper's best variant": ("nn+scope", FIXED),
    "The default model": (DEFAULT, "nn+scope"),
}


def read_options() -> argparse.Namespace:
    def positive(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be 1 or more")
        return int(text)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", required=True, metavar="FILE")
    parser.add_argument("--test", required=True, metavar="FILE")
    parser.add_argument("--format", choices=["pb-foc", "labels"], default="pb-foc")
    parser.add_argument("--data", default="data", metavar="DIR", help="the folder that has cd-sco/")
    parser.add_argument("--work", type=Path, default=Path("data/variants"), metavar="DIR")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--recipe", default="paper")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    for name in ("--glove", "--elmo-options", "--elmo-weights"):
        parser.add_argument(
            name, metavar="FILE", type=lambda path: path if "://" in path else str(Path(path).absolute())
        )
    for name in ("--scope-epochs", "--focus-epochs", "--patience"):
        parser.add_argument(name, type=positive, metavar="N")
    parser.add_argument("--seed", type=int, metavar="N")
    return parser.parse_args()


def recipe_of(options: argparse.Namespace) -> PaperRecipe:
    paper = {name: getattr(options, name) for name in ("glove", "elmo_options", "elmo_weights", "patience")}
    recipe = choose_recipe(options.recipe, None, True, None, options.seed, variant="nn", **paper)
    assert isinstance(recipe, PaperRecipe)
    cuts = {name: value for name in ("scope_epochs", "focus_epochs") if (value := getattr(options, name))}
    return recipe.model_copy(update={"settings": recipe.settings.model_copy(update=cuts)})


def show_progress(done: int, steps: int, loss: float) -> None:
    if 20 * done // steps > 20 * (done - 1) // steps:
        print(f"  {done / steps:.0%}, loss {loss:.2f}", file=sys.stderr, flush=True)


def print_tables(gold: Inside, found: Mapping[str, Inside]) -> None:
    right: dict[str, Sequence[bool]] = {}
    print(f"\n| On {len(gold):,} negations | P | R and accuracy | F1 |\n|---|---|---|---|")
    for name, foci in found.items():
        right[name] = [one == other for one, other in zip(gold, foci, strict=True)]
        precision, recall = (100 * sum(right[name]) / (n or 1) for n in (sum(map(bool, foci)), len(gold)))
        print(f"| {name} | {precision:.1f} | {recall:.1f} | {exact_f1(gold, foci):.1f} |")
    print("\n| Effect on accuracy | Compares | Points | 95% interval |\n|---|---|---|---|")
    for effect, (one, other) in EFFECTS.items():
        if one in right and other in right:
            points, low, high = difference_interval(right[one], right[other])
            print(f"| {effect} | {one} with {other} | {points:+.1f} | {low:+.1f} to {high:+.1f} |")


def main() -> None:
    options = read_options()
    recipe = recipe_of(options)
    negations = (one for example in read_corpus(options.format, options.test) for one in instances_of(example))
    if not (labelled := [(one[0], focus) for one in negations if (focus := focus_of(*one))]):
        raise negfocus.NegfocusError(f"{options.test} holds no labelled focus in the {options.format} format.")
    instances, gold = zip(*labelled, strict=True)
    data = gather(recipe, options.data, [(options.format, path) for path in options.train])
    data.calibration = []  # no confidence is scored here
    key = json.dumps([recipe.model_dump(), list(data.hashes.values())])
    work = options.work / hashlib.sha256(key.encode()).hexdigest()[:16]

    print(f"Vectors: {recipe.vectors}.")
    found = {}
    for variant in options.variants:
        print(f"Training {variant}", file=sys.stderr, flush=True)
        own = recipe.model_copy(update={"variant": variant})
        model = train_paper(own, data, SHIPPED, options.device, work, show_progress)
        found[variant] = negfocus.load(model, device=options.device).annotator.system.foci(instances)
        print(f"{model}:", flush=True)
        for name, fitted in Design.model_validate_json((model / DESIGN).read_bytes()).fitted.items():
            print(f"  {name}: epoch {fitted.best_epoch} of {fitted.epochs}, with F1 {fitted.dev_f1} on its dev split")
    print_tables(
        gold,
        found
        | {DEFAULT: negfocus.load(SHIPPED).annotator.system.foci(instances), FIXED: fixed_order(data.own, instances)},
    )


if __name__ == "__main__":
    try:
        main()
    except negfocus.NegfocusError as error:
        sys.exit(str(error))
