"""docs/team.md is run as it stands, but for the server's address and a suffix on the names that a server has once."""

import os
import re
import shlex
import uuid

from tests.support.commands import Processes, sql
from tests.test_docs import blocks


def test_the_page_leads_from_an_empty_server_to_a_verified_answer(postgres, embeddings, tmp_path):
    suffix, address = f"_{uuid.uuid4().hex[:8]}", postgres.rpartition("@")[2].partition("/")[0]

    def here(line):
        return re.sub(r"(?<!-)\b(assistant|dana|lee)\b", rf"\1{suffix}", line).replace("db.example.com", address)

    for statement in blocks("docs/team.md", "sql")[0].splitlines():
        sql(postgres, here(statement))
    os.environ["PGPASSWORD"] = "change-me"
    del os.environ["DOCS_ASSISTANT_USER"]
    shown = {}
    for line in "".join(blocks("docs/team.md", "sh")).splitlines():
        program, *arguments = shlex.split(here(line).partition(" > ")[0])
        if program == "export":
            os.environ.update([arguments[0].split("=", 1)])
            continue
        result = Processes()(*arguments)
        assert result.status == 0, (line, result.err)
        shown.setdefault(arguments[0], []).append(result.out)
    sql(postgres, here("DROP DATABASE assistant WITH (FORCE)"))

    assert "We must ask before unlocking" in shown["gaps"][0]
    assert "dana" not in shown["gaps"][0]
    assert all(each in shown["ask"][-1] for each in ("Ask in #deploys", "docuctl unlock", here("Verified by dana")))
    assert all("How do I free a stuck environment?" in each for each in shown["answers"])
