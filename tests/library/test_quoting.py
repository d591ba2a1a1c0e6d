"""A quotation says what it describes, and where it leaves something out."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from docs_assistant import wording
from tests.support.library import answer_to

STEPS = "".join(f"      - name: Step number {n} of the job\n        run: acme stage{n} --all\n\n" for n in range(9))
RECIPE = f"name: Publish\non: push\n\njobs:\n  build:\n    steps:\n      - run: pipx install acme\n\n{STEPS}".rstrip()
ABOUT = " ".join(f"Remark {n} says something else about the listening port." for n in range(11))
SETTINGS = (
    f"# Settings\n\n## server.port\n\n- Type: `integer`\n- Default: `8080`\n\n{ABOUT}\n\n"
    "## server.backlog\n\n- Type: `count`\n- Default: `64`\n\nHow many may wait at the listening port."
)
PAGES = {"ci.md": f"# CI\n\nTo publish from CI, use this workflow:\n\n```yaml\n{RECIPE}\n```", "settings.md": SETTINGS}


@pytest.fixture(params=["keyword", "both"])
def library(request, indexed):
    return indexed(PAGES, request.getfixturevalue("embeddings") if request.param == "both" else None)


def is_faithful(quoted, whole):
    """Whether the lines are the code's own, in order, with a mark wherever some are missing."""
    pattern = "".join(r"(?:.*\n)+" if line == "…" else re.escape(line) + "\n" for line in quoted.split("\n") if line)
    return bool(re.fullmatch(pattern, "".join(line + "\n" for line in whole.split("\n") if line)))


@pytest.mark.parametrize("question", ["workflow to publish from CI", "which step runs stage7", "install acme in a job"])
def test_code_is_whole_or_its_cuts_are_marked(library, question):
    answer = answer_to(library, question)
    (in_reply,) = re.findall(r"(?s)```yaml\n(.*?)\n```", wording.render(answer))
    assert "…" in in_reply
    assert all(is_faithful(code, RECIPE) for code in re.findall(r"(?s)```yaml\n(.*?)\n```", wording.screen(answer)))
    assert is_faithful(in_reply, RECIPE)
    assert not is_faithful(in_reply.replace("…\n", "").replace("\n…", ""), RECIPE)


def test_the_text_view_has_room_for_the_whole_recipe(library):
    assert RECIPE in wording.screen(answer_to(library, "how do I publish from CI with a workflow"))


def test_a_command_that_is_left_out_of_a_session_is_marked(indexed):
    commands = [f"acme step{n} --with several --long options --and more" for n in range(14)]
    session = "".join(f"$ {each}\nok\n" for each in commands)
    text = answer_to(indexed({"a.md": f"# A\n\n```console\n{session}```"}), "acme step9").excerpts[0].text
    assert "acme step9" in text
    assert is_faithful(text.removeprefix("```sh\n").removesuffix("\n```"), "\n".join(commands))


@pytest.mark.parametrize(
    ("question", "line"), [("default of server.port", "Default: `8080`"), ("type of server.port", "Type: `integer`")]
)
def test_a_field_appears_when_it_is_asked_for(library, question, line):
    excerpt = answer_to(library, question).excerpts[0]
    assert (excerpt.label, line in excerpt.text) == ("Settings > server.port", True)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(
    st.lists(
        st.sampled_from(["default", "listening port", "wait", "server", "type", "remark 7"]), min_size=1, max_size=4
    )
)
def test_a_settings_lines_stand_only_under_its_own_name(library, asked):
    answer = answer_to(library, " ".join(asked))
    for text, most in ((wording.render(answer), 79), (wording.screen(answer), 200)):
        assert len(text.split()) <= most
        for value, name in (("8080", "server.port"), ("`64`", "server.backlog")):
            if value in text:
                assert re.findall(r"\*\*.*(server\.\w+)\*\*", text[: text.index(value)])[-1] == name


def test_two_sections_in_one_reply_are_each_named_and_cited(indexed):
    page = (
        "# Cache\n\n## On Linux\n\nClear the cache with `acme wipe`.\n\n## On Mac\n\nClear the cache with `acme flush`."
    )
    assert wording.render(answer_to(indexed({"a.md": page}), "clear the cache")).split("\n\n")[-5:] in (
        [*one, *other, f"Source: a.md:{lines}"]
        for linux in [("**Cache > On Linux**", "Clear the cache with `acme wipe`.")]
        for mac in [("**Cache > On Mac**", "Clear the cache with `acme flush`.")]
        for one, other, lines in ((linux, mac, "5, 9"), (mac, linux, "9, 5"))
    )
