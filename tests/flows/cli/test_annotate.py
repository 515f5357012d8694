import os
import shutil
import sys
import venv
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from negfocus_flows.runtime.local import worker_specs
from tests.running import ROOT, free_port, rows, run
from tests.web import web_server


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.jsonl", "--out", "out"], "The input nowhere.jsonl does not exist."),
        (["a.txt", "--out", "a.txt/out"], "Cannot write to a.txt/out"),
        (["a.txt", "--out", "out", "--model", "nowhere/"], "is not a model"),
        (["a.txt", "--out", "out", "--encoding", "morse"], "'morse' is not a text encoding"),
        (["a.txt", "--out", "out", "--device", "cuda"], "torch sees no GPU"),
    ],
)
def test_a_mistake_fails_plainly_before_anything_is_made(tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text("It did not rain.")
    result = run("negfocus", "annotate", *arguments, cwd=tmp_path, check=False, env={"CUDA_VISIBLE_DEVICES": ""})
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_server_that_is_down_is_named(tmp_path):
    url = f"http://127.0.0.1:{free_port()}/api"
    result = run(
        "negfocus", "annotate", ROOT / "examples", "--out", tmp_path, env={"PREFECT_API_URL": url}, check=False
    )
    assert result.returncode == 1 and f"The Prefect server at {url} does not answer" in result.stderr


def test_a_dry_run_writes_nothing(tmp_path):
    result = run("negfocus", "annotate", ROOT / "examples", "--out", tmp_path / "out", "--dry-run")
    assert "Would annotate 4 of 4 inputs" in result.stdout
    assert not (tmp_path / "out").exists()


def test_each_gpu_gets_one_pinned_worker():
    options = [spec["options"] for spec in worker_specs(1, ["2", "GPU-ab"]).values()]
    pins = [(own["env"]["CUDA_VISIBLE_DEVICES"], own.get("resources")) for own in options]
    assert pins == [("", None), ("2", {"GPU": 1}), ("GPU-ab", {"GPU": 1})]


def needed_by(distribution, extras=("",), found=None):
    """What pip would install with it."""
    found = {} if found is None else found
    for needed in map(Requirement, distribution.requires or ()):
        key = (canonicalize_name(needed.name), *sorted(needed.extras))
        if key not in found and any(not needed.marker or needed.marker.evaluate({"extra": one}) for one in extras):
            found[key] = metadata.distribution(needed.name)
            needed_by(found[key], ("", *needed.extras), found)
    return {name: one for (name, *_), one in found.items()}


def test_the_wheel_without_extras_is_light_and_runs_on_a_machine_like_a_users(tmp_path):
    """Its folder has flows and tasks of its own, and it has a proxy and a GPU."""
    source, home, work = tmp_path / "source", tmp_path / "venv", tmp_path / "work"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "out", "*.egg-info", "__pycache__"))
    run("pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    shutil.rmtree(source)
    venv.create(home)
    env = {"PYTHONPATH": ""}
    run("pip", "--python", home / "bin/python", "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"), env=env)
    # In place of a download, this environment lends it the packages that it asks for, and no others.
    packages = home / f"lib/python3.{sys.version_info.minor}/site-packages"
    [wheel] = metadata.distributions(name="negfocus", path=[str(packages)])
    needed = needed_by(wheel)
    assert not needed.keys() & {"torch", "transformers", "onnx", "nltk"}
    files = [file for one in needed.values() for file in one.files if file.parts[0] not in ("..", "__pycache__")]
    for top, lender in {file.parts[0]: file.dist for file in files}.items():
        (packages / top).symlink_to(lender.locate_file(top))
    assert sum(file.locate().stat().st_size for file in [*files, *wheel.files] if file.locate().exists()) < 1e9

    (work / "flows").mkdir(parents=True)
    for name in ("flows/__init__.py", "tasks.py", "storage.py", "distributed.py"):
        (work / name).write_text("raise SystemExit('the user’s own module was imported')")
    (home / "bin/nvidia-smi").touch(0o755)
    env |= {"PATH": f"{home}/bin:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "0", "no_proxy": "", "NO_PROXY": ""}
    with web_server() as proxy:
        env |= dict.fromkeys(("http_proxy", "https_proxy"), f"http://{proxy.host}")
        result = run(home / "bin/negfocus", "annotate", ROOT / "examples", "--out", "out", cwd=work, env=env)
    assert (result.stderr, proxy.requests) == ("", [])
    assert "Documents  30\n" in result.stdout and result.stdout.count("negfocus[gpu]") == 1
    assert len(rows(work / "out", "negations")) > 90
    run(home / "bin/negfocus", "report", "out", "--out", "page.html", cwd=work, env=env)
    run(home / "bin/python", "-Pc", "import negfocus_flows.deployments", cwd=work, env=env)  # all that serve needs
    assert "negfocus[train]" in run(home / "bin/negfocus", "retrain", cwd=work, env=env, check=False).stderr
    assert list(packages.glob("negfocus/training/recipes/*.toml")) and list(
        packages.glob("negfocus/corpora/data/*.tsv")
    )
