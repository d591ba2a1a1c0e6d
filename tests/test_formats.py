"""What each released format stored must open, whole. The files in formats/ are never made again."""

import gzip
import json
import os
from pathlib import Path

import pytest

from docs_assistant.memory.migrations import MIGRATIONS

FORMATS = Path(__file__).with_name("formats")
EXPORT = FORMATS / "1.jsonl"
"""Each database holds this memory of dana's. The export's own format has not changed."""


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_released_database_and_its_export_still_open(cli, tmp_path, version):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FORMATS / f"{version}.db.gz").read_bytes()))
    os.environ["DOCS_ASSISTANT_DB"] = "old.db"
    exported = [json.loads(line) for line in EXPORT.read_text().splitlines()]
    cli("memory", "import", EXPORT, "--db", "new.db")
    for db in ("old.db", "new.db"):
        for then, now in zip(exported, cli.json("memory", "export", "--db", db), strict=True):
            assert {name: now[name] for name in then} == then | {"format": now["format"]}

    assert cli.facts() == ["I work in finance now"]
    assert "r41" in cli.ask("What did I ask about production?").answer
    session = cli.json("sessions", "list", "--agent", "docs")[-1]["id"]
    assert "release revert" in cli.ask("How do I roll back?", "--session", session).answer
    assert cli.tool("journal", "search_notes", "--query", "drain").result["notes"][0]["id"] == "n1"
    assert cli.tool("journal", "list_team_bookmarks").result["count"] == 1
    assert cli.tool("tutor", "get_user_progress").result["quiz_scores"] == {"logs": 80}


def test_what_a_team_stored_in_format_2_still_opens(cli, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FORMATS / "2.db.gz").read_bytes()))
    os.environ["DOCS_ASSISTANT_DB"] = "old.db"
    [verified] = cli.json("answers", "list")
    assert [verified[each] for each in ("text", "verified_by", "stale")] == ["Ask in #deploys first.", "lee", False]
    assert "docuctl unlock" in cli.ask(verified["question"]).answer
    assert cli.tool("journal", "search_notes", "--query", "rota").result["notes"][0]["author"] == "lee"
    assert cli.json("gaps")[0]["comments"] == ["Not the build's logs"]
