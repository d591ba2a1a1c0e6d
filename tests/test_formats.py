"""What each released format stored must open, whole. The files in formats/ are never made again."""

import gzip
import json
import os
from pathlib import Path

import pytest

from docs_assistant.memory.schema import MIGRATIONS

FORMATS = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_released_database_and_its_export_still_open(cli, tmp_path, version):
    (tmp_path / "old.db").write_bytes(gzip.decompress((FORMATS / f"{version}.db.gz").read_bytes()))
    os.environ["DOCS_ASSISTANT_DB"] = "old.db"
    exported = [json.loads(line) for line in (FORMATS / f"{version}.jsonl").read_text().splitlines()]
    cli("memory", "import", FORMATS / f"{version}.jsonl", "--db", "new.db")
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
