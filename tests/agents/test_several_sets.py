"""One question, asked of all the added docs sets."""

import json
import os
import shutil

import pytest

from tests.support.commands import Turn
from tests.support.providers import MODELS, Step

KEYS = (
    "# Keys\n\n## Rotate the signing key\n\nRotate the signing key with `{0} keys rotate`. The old key stays valid.\n"
)
SETS = {
    "ferry": {
        "keys.md": KEYS.format("ferry"),
        "v1/ship.md": "# Shipping\n\n## Ship a container\n\nShip a container to a harbour with `ferry push NAME`.\n",
        "v2/ship.md": "# Shipping\n\n## Ship a container\n\nShip a container to a harbour with `ferry ship NAME`.\n",
        "logs.md": "# Logs\n\n## Read the logs\n\nRead a voyage's logs with `ferry logs VOYAGE`.\n",
    },
    "Kiln CI": {
        "keys.md": KEYS.format("kiln"),
        "v4/cache.md": "# Build cache\n\n## Clear the cache\n\nClear the build cache with `kiln cache wipe`.\n",
        "v5/cache.md": "# Build cache\n\n## Clear the cache\n\nClear the build cache with `kiln cache clear`.\n",
        "runners.md": "# Runners\n\n## Register a runner\n\nRegister a build runner with `kiln runner add HOST`.\n",
    },
    "handbook": {"leave.md": "# Holidays\n\n## Book a holiday\n\nBook a holiday in the calendar, two weeks ahead.\n"},
}
ROTATE = "How do I rotate the signing key?"


@pytest.fixture(autouse=True)
def sets(cli, write):
    for name, pages in SETS.items():
        url = ["--url", "https://kiln.example.com/docs"] if name == "Kiln CI" else []
        assert cli("docs", "add", name, write(pages, name.split()[0].lower()), *url).status == 0


def docs_of(turn):
    return list(dict.fromkeys(each["docs"] for each in turn.sources))


def versions_of(turn):
    return {key: value for key, value in turn["state"].items() if key.endswith("_version")}


@pytest.mark.parametrize("embeddings", ["", "off"])
def test_a_question_finds_its_set_with_no_flag(cli, embeddings):
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = embeddings
    holiday, runner = cli.ask("How do I book a holiday?"), cli.ask("How do I register a runner?")
    assert (docs_of(holiday), docs_of(runner)[0]) == (["handbook"], "Kiln CI")
    assert "Source: [handbook] leave.md:5" in holiday.answer
    assert "url" not in holiday.sources[0]
    assert runner.sources[0]["url"].startswith("https://kiln.example.com/docs/runners")
    assert runner.sources[0]["url"].endswith("#register-a-runner")
    assert runner.sources[0]["url"] in cli("ask", "How do I register a runner?").out


def test_two_products_that_answer_equally_well_are_both_shown(cli):
    turn = cli.ask(ROTATE)
    assert (turn.reason, set(docs_of(turn))) == ("two_products", {"ferry", "Kiln CI"})
    assert len(turn.answer.split()) < 80
    for text in (turn.answer, cli("ask", ROTATE).out):
        assert all(each in text for each in ("## ferry", "## Kiln CI", "ferry keys rotate", "kiln keys rotate"))
    assert cli.json("show", "2")[0]["docs"] == turn.sources[1]["docs"]
    assert docs_of(cli.ask("ferry")) == ["ferry"]


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("How do I rotate the signing key in ferry?", "ferry"),
        ("kiln-ci: rotate the signing key", "Kiln CI"),
        ("We moved to Kiln CI last year. How do I rotate the signing key?", "Kiln CI"),
    ],
)
def test_a_name_settles_it(cli, question, meant):
    assert docs_of(cli.ask(question)) == [meant]


@pytest.mark.parametrize(
    ("before", "meant"), [("I run ferry 2", "ferry"), ("Remember that my team builds with Kiln CI", "Kiln CI")]
)
def test_what_the_user_works_with_steers(cli, before, meant):
    cli.ask(before)
    assert docs_of(cli.ask(ROTATE)) == [meant]
    assert docs_of(cli.ask("How do I book a holiday?")) == ["handbook"]
    assert cli.ask(ROTATE, "--user", "lee").reason == "two_products"


def test_a_conversation_stays_with_its_product_until_another_is_named(cli):
    cli.ask("How do I register a runner?")
    assert docs_of(cli.ask("and how do I rotate its signing key?", "-c")) == ["Kiln CI"]
    assert "ferry keys rotate" in cli.ask("what about ferry?", "-c").answer


def test_versions_stay_with_their_products(cli):
    both = cli.ask("I run ferry 1.4 and Kiln CI 5.0")
    assert versions_of(both) == {"user:ferry_version": "1", "user:kiln_ci_version": "5"}
    assert all(each in both.answer for each in ("ferry 1", "Kiln CI 5"))
    assert "ferry push" in cli.ask("How do I ship a container?").answer
    assert "kiln cache clear" in cli.ask("How do I clear the build cache?").answer
    assert all(each in cli.ask("Which version do I run?").answer for each in ("ferry 1", "Kiln CI 5"))
    cli.ask("Forget my ferry version")
    assert versions_of(cli.ask("How do I book a holiday?")) == {"user:kiln_ci_version": "5"}


def test_one_products_version_is_not_taken_for_anothers(cli):
    turn = cli.ask("I run ferry 2.0. How do I clear the build cache in Kiln CI?")
    assert (versions_of(turn), turn.reason) == ({"user:ferry_version": "2"}, "version_matters")
    turn = cli.ask("4.1")
    assert versions_of(turn) == {"user:ferry_version": "2", "user:kiln_ci_version": "4"}
    assert "kiln cache wipe" in turn.answer


def test_a_version_with_no_name_is_confirmed_unless_only_one_product_has_it(cli, write):
    assert versions_of(cli.ask("I am on 5.x")) == {"user:kiln_ci_version": "5"}
    cli("docs", "add", "barge", write({"v1/a.md": "# Load\n\nUse a crane.", "v2/a.md": "# Load\n\nUse a ramp."}))
    turn = cli.ask("I am on 2.x", "--user", "lee")
    assert (turn.reason, versions_of(turn)) == ("version_unsure", {})


def test_flags_and_the_lab_choose_the_docs(cli, write):
    assert docs_of(cli.ask(ROTATE, "--docs", "kiln ci")) == ["Kiln CI"]
    assert docs_of(cli.ask(ROTATE, "--docs", "ferry", "--docs", "handbook")) == ["ferry"]
    assert docs_of(cli.ask(ROTATE, "--pages", write({"keys.md": KEYS.format("acme")}))) == ["acme"]
    assert docs_of(Turn(cli.lab("How do I list releases?").lines[0])) == ["docuctl"]
    assert docs_of(Turn(cli.lab(ROTATE, "--docs", "ferry").lines[0])) == ["ferry"]
    assert "ferry, Kiln CI and handbook" in cli("ask", ROTATE, "--docs", "fery").refused()
    assert "not allowed with" in cli("ask", ROTATE, "--docs", "ferry", "--pages", ".").refused()


def test_search_ranks_all_sets_on_one_scale(cli):
    lines = cli.json("search", "rotate the signing key", "-n", "4")
    assert {(each["docs"], each["page"]) for each in lines[:2]} == {("ferry", "keys.md"), ("Kiln CI", "keys.md")}
    assert [each["score"] for each in lines] == sorted((each["score"] for each in lines), reverse=True)
    assert cli.json("search", "clear the cache", "--docs-version", "4")[0]["page"] == "v4/cache.md"
    assert "kiln keys" in cli("show", "[Kiln CI] keys.md:5").out
    assert cli.json("show", "leave")[0]["docs"] == "handbook"


def test_a_set_in_trouble_does_not_stop_the_others(cli, tmp_path):
    shutil.rmtree(tmp_path / "ferry")
    result = cli("ask", ROTATE)
    assert "kiln keys rotate" in result.out
    assert "Leaving out ferry" in result.err
    assert "is gone" in cli("ask", ROTATE, "--docs", "ferry").refused()


def test_the_tutor_and_gaps_go_by_the_topics_set(cli):
    lesson = cli.tool("tutor", "start_learning_session", "--topic", "build runners")
    assert lesson.result["passages"][0]["docs"] == "Kiln CI"
    assert "Source: [Kiln CI] runners.md:5" in lesson.tutor_response
    cli.ask("How do I ship a container with --dry-run in ferry?", "--docs", "ferry")
    cli.ask("Does Kiln CI register a runner on Kubernetes?")
    assert "Kiln CI" in {each["product"] for each in cli.json("gaps")}
    assert {each["product"] for each in cli.json("gaps", "--docs", "Kiln CI")} == {"Kiln CI"}


def test_a_chat_model_gets_the_rivals_passages_and_only_the_likely_products_tools(cli, provider):
    provider.script = [Step("[docs] Run `kiln runner add HOST` (runners.md:5).")]
    turn = cli.ask("How do I register a runner?", "--model", MODELS["gemini"])
    tools = json.dumps(provider.requests[0]["tools"])
    assert (docs_of(turn), turn.reason) == (["Kiln CI"], "cited")
    assert "set_kiln_ci_version" in tools
    assert "set_ferry_version" not in tools

    provider.script = [Step("[docs] Run `ferry keys rotate` or `kiln keys rotate` (keys.md:5).")]
    turn = cli.ask(ROTATE, "--model", MODELS["gemini"])
    assert all(each in json.dumps(provider.requests[-1]) for each in ("ferry keys rotate", "kiln keys rotate"))
    assert (set(docs_of(turn)), turn.unverified) == ({"ferry", "Kiln CI"}, None)


def test_a_version_saved_under_a_folders_earlier_name_is_still_found(cli, write):
    pages = {"v1/a.md": "# Load\n\nLoad a barge with a crane.", "v2/a.md": "# Load\n\nLoad a barge over a ramp."}
    cli.ask("I run barge 1.0", "--pages", folder := write(pages, "barge"))
    cli("docs", "add", "River Barge", folder)
    assert "crane" in cli.ask("How do I load a barge?").answer
    assert versions_of(cli.ask("Forget my River Barge version")) == {}

    cli.ask("I run ferry 1.0")
    cli("docs", "add", "tender", write(SETS["ferry"], "elsewhere/ferry"))
    assert cli.ask("How do I ship a container?", "--docs", "tender").reason == "version_matters"


def test_a_bare_number_goes_to_the_product_that_asked_for_it(cli):
    cli.ask("I run Kiln CI 5")
    cli.ask("How do I ship a container?", "-c")
    cli.ask("How do I register a runner?", "-c")
    turn = cli.ask("1.4", "-c")
    assert versions_of(turn) == {"user:kiln_ci_version": "5", "user:ferry_version": "1"}
    assert "ferry push" in turn.answer


def test_the_longer_of_two_names_is_meant(cli, write):
    cli("docs", "add", "ferry pro", write({"keys.md": KEYS.format("ferrypro")}))
    assert docs_of(cli.ask("How do I rotate the signing key in ferry pro?")) == ["ferry pro"]
    assert docs_of(cli.ask("How do I rotate the signing key in ferry?")) == ["ferry"]


def test_a_named_product_is_never_answered_for_by_another(cli, tmp_path):
    assert "ferry docs cover 1 and 2" in cli("search", "ferry signing key", "--docs-version", "5").refused()
    assert docs_of(cli.ask("How do I clear the build cache in ferry?")) in ([], ["ferry"])
    shutil.rmtree(tmp_path / "ferry")
    assert "is gone" in cli("ask", "How do I rotate the signing key in ferry?").refused()


def test_two_products_that_are_named_together_both_answer(cli):
    cli.ask("I run ferry 1.4")
    assert set(docs_of(cli.ask("How do I rotate the signing key in ferry and in Kiln CI?"))) == {"ferry", "Kiln CI"}


def test_another_products_version_is_refused_or_announced(cli):
    assert "Kiln CI docs cover 4 and 5" in cli.ask("I run ferry 1.4 and Kiln CI 9.0").answer
    turn = cli.ask("I run Kiln CI 4.1. How do I read a voyage's logs in ferry?")
    assert all(each in turn.answer for each in ("ferry logs", "Kiln CI 4"))


def test_forgetting_everything_about_a_product_leaves_the_rest(cli):
    for message in ("I run ferry 1.4 and Kiln CI 5.0", "My editor is Helix", "forget everything about ferry"):
        cli.ask(message)
    assert versions_of(cli.ask("yes")) == {"user:kiln_ci_version": "5"}
    assert "My editor is Helix" in cli.facts()


def test_quizzes_and_recommendations_name_their_set_and_ask_nothing_twice(cli):
    questions = cli.tool("tutor", "make_quiz", "--topic", "shipping a container").result["questions"]
    assert all(each["source"].startswith("[ferry] ") for each in questions)
    assert len({each["question"] for each in questions}) == len(questions)
    cli.tool("tutor", "set_learning_goals", "--goals", "book a holiday", "register a runner")
    advice = cli("tutor", "get_recommendations").out
    assert all(each in advice for each in ("([handbook] leave.md)", "([Kiln CI] runners.md)"))


def test_forgetting_versions_reaches_every_product(cli):
    cli.ask("I run ferry 1.4 and Kiln CI 5.0")
    turn = cli.ask("forget my versions")
    assert versions_of(turn) == {}
    assert all(each in turn.answer for each in ("ferry version", "Kiln CI version"))
