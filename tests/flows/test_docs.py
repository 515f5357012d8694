"""The docs' commands and Python examples run, and their flags and links exist."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from negfocus_flows.cli import app
from tests.running import ROOT

_PATHS = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("negfocus/**/*.md")]
PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in sorted(_PATHS)}
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
# Commands that are only parsed, by what they need. Every other one must run.
NEEDS = {
    "hours, or never ends": r"^negfocus (retrain|serve)\b",
    "the network, or a cluster": r"^negfocus data fetch|://|\benv:",
    "an earlier promotion": r"^negfocus models (promote|rollback)",
    "files that its page says how to get": r"^negfocus evaluate| (data|/srv)/",
}
# Of the benchmarks' scripts, and of the programs that the deployment's files call.
_OTHERS = [*ROOT.glob("benchmarks/*.py"), *(path for path in ROOT.glob("deploy/*") if path.is_file())]
OTHER_FLAGS = {flag for path in _OTHERS for flag in re.findall(r"--[a-z][a-z-]*", path.read_text("utf-8"))}


def blocks(page, *languages):
    return [code for language, code in _BLOCK.findall(PAGES[page]) if language in languages]


def commands(page, program):
    """The arguments of each call of a program, up to any pipe or redirection."""
    for line in "".join(blocks(page, "", "sh")).replace("\\\n", " ").splitlines():
        if call := re.match(rf"\s*(?:[A-Z_]+=\S+ )*(?:\.venv/bin/)?{program} (.*)", line):
            words = shlex.split(re.sub(r" \[(--[^]]+)\]", r" \1", call[1]), comments=True)  # with what is optional
            yield words[: next((i for i, word in enumerate(words) if word in ("|", "||", "&&", ">")), None)]


@cache
def parser():
    """The real command line, with commands that do nothing."""

    def disarm(command):
        command.callback = lambda *_, **__: None
        for one in getattr(command, "commands", {}).values():
            disarm(one)
        return command

    return disarm(typer.main.get_command(app))


def flags(command):
    own = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(["--help"], *map(flags, getattr(command, "commands", {}).values()))


def run(arguments, api, scheduler):
    if arguments[0] == "annotate":  # a flow takes seconds, so a dataset that is there is only planned for
        is_made = Path(arguments[arguments.index("--out") + 1]).exists()
        arguments = [*arguments, *(["--dry-run"] if is_made else ["--scheduler", scheduler])]
    result = CliRunner().invoke(app, arguments, env=api, catch_exceptions=False)
    assert result.exit_code == 0 and result.output.strip(), (arguments, result.output)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, api, scheduler):
    """A fresh clone's examples, also as `news`, and their dataset in `out`."""
    folder = tmp_path_factory.mktemp("clone")
    for name, copy in (("examples", "examples"), ("examples", "news"), ("docs", "docs")):
        shutil.copytree(ROOT / name, folder / copy)
    with chdir(folder):
        run(["annotate", "news", "--out", "out"], api, scheduler)
    return folder


@pytest.fixture
def clone(first_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "clone"))
    monkeypatch.setenv("NEGFOCUS_REGISTRY", str(tmp_path / "models"))


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page, "negfocus"))])
def test_the_commands_of_a_page_run_in_order(page, clone, api, scheduler, model, request):
    for arguments in commands(page, "negfocus"):
        parser().main(list(arguments), standalone_mode=False)
        needs_more = any(re.search(needs, shlex.join(["negfocus", *arguments])) for needs in NEEDS.values())
        if not needs_more and page != "docs/reporting.md":  # which cli/test_reporting.py runs
            if "spacy" in arguments:
                request.getfixturevalue("tools")
            run([{"VERSION": model.version, "DIR": "out"}.get(word, word) for word in arguments], api, scheduler)


# Those of querying.md are compared with their SQL in tests/storage/query.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python") and page != "docs/querying.md"])
def test_the_python_of_a_page_runs(page, clone, tmp_path, request):
    program = "\n".join(blocks(page, "python"))
    if re.search(r"\b(import|from) (spacy|datasets)\b", program):
        request.getfixturevalue("tools")
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_flags_in_the_prose_exist(page):
    for code in re.findall(r"`([^`]+)`", _BLOCK.sub("", PAGES[page])):
        command, words = parser(), code.split()
        if words[:1] == ["negfocus"]:
            while hasattr(command, "commands") and len(words) > 1 and words[1].isalpha():
                command = command.commands[words.pop(1)]
        elif not code.startswith("--"):
            continue
        known = flags(command) | (OTHER_FLAGS if code.startswith("--") else set())
        assert known.issuperset(re.findall(r"(?<!\S)--[a-z][a-z-]*", code)), code


@pytest.mark.parametrize("page", PAGES)
def test_the_scripts_and_make_targets_exist(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert all(word in targets or "=" in word for words in commands(page, "make") for word in words)
    for script, *arguments in commands(page, "python"):
        if script != "-m":
            assert all(f'"{word}"' in (ROOT / script).read_text() for word in arguments if word.startswith("--"))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", _BLOCK.sub("", PAGES[page])):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link
