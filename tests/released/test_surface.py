"""A program written against a release keeps working: nothing that it uses is gone, and nothing more is required."""

from pathlib import Path

from tests.released import surface


def test_every_releases_commands_fields_tools_and_names_are_still_there(cli, provider, embeddings):
    now, releases = surface.describe(cli, provider), sorted(Path(__file__).parent.glob("*/surface.txt"))
    assert releases
    for release in releases:
        then = set(release.read_text().splitlines())
        assert sorted(fact for fact in then - now if not fact.startswith("requires ")) == []
        newly_required = [fact.removeprefix("requires ") for fact in now - then if fact.startswith("requires ")]
        existed = {fact.partition(": ")[0] for fact in then} | {fact.rpartition(" is ")[0] for fact in then}
        assert [fact for fact in newly_required if fact.partition(": ")[0] in existed] == []
