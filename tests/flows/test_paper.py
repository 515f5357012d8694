import json

import negfocus
from negfocus_storage.registry import Registry
from tests.negfocus.paper.toy import write_toy
from tests.running import rows, run


def test_a_retrained_paper_model_is_registered_and_annotates_with_context(api, scheduler, annotate, tmp_path):
    registry = Registry(str(tmp_path / "models"))
    command = ["negfocus", "retrain", "--recipe", write_toy(tmp_path), "--variant", "nn+scope+context", "--epochs", 1]
    command += ["--data", tmp_path, "--checkpoints", tmp_path, "--registry", registry.url, "--scheduler", scheduler]
    summary = run(*command, env=api).stdout
    [record] = registry.records()
    stand_in = f"{tmp_path / 'encoder'} standing in for ELMo and GloVe"
    assert stand_in in summary and stand_in in run("negfocus", "models", "--registry", registry.url).stdout
    assert "not promoted: only `negfocus models promote`" in summary and registry.current() == "shipped"

    texts = [f"{before} Trams did not run at night. {after}" for before, after in [("Look.", ""), ("", "Listen.")]]
    (news := tmp_path / "news.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    annotate(news, tmp_path / "out", model=record["version"], registry=registry.url)
    expected = [own.to_row() for [own] in negfocus.load(f"{registry.url}/versions/{record['version']}").annotate(texts)]
    assert [{name: row[name] for name in expected[0]} for row in rows(tmp_path / "out", "negations")] == expected
    assert expected[0]["focus_confidence"] != expected[1]["focus_confidence"]
