import shutil
import sys
import sysconfig
import venv

import pytest

from negfocus_flows.runtime.local import worker_specs
from tests.running import ROOT, free_port, rows, run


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


def test_the_wheel_runs_from_a_folder_with_its_own_flows_and_tasks(tmp_path):
    source, home, work = tmp_path / "source", tmp_path / "venv", tmp_path / "work"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "out", "*.egg-info", "__pycache__"))
    run("pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    shutil.rmtree(source)
    venv.create(home)
    run("pip", "--python", home / "bin/python", "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # This lends the dependencies, but not the editable install, which only a site folder's own .pth files set up.
    packages = home / f"lib/python3.{sys.version_info.minor}/site-packages"
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (work / "flows").mkdir(parents=True)
    for name in ("flows/__init__.py", "tasks.py", "storage.py"):
        (work / name).write_text("raise SystemExit('the user’s own module was imported')")

    result = run(home / "bin/negfocus", "annotate", ROOT / "examples", "--out", "out", cwd=work)
    assert result.stderr == ""
    assert "Documents  30\n" in result.stdout
    assert len(rows(work / "out", "negations")) > 90
    run(home / "bin/negfocus", "report", "out", "--out", "page.html", cwd=work)
    assert list(packages.glob("negfocus/training/recipes/*.toml")) and list(
        packages.glob("negfocus/corpora/data/*.tsv")
    )
