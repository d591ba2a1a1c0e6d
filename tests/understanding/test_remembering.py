"""What people say of themselves: kept in their words, replaced, recalled and put to use."""

import json
import os

import pytest

from tests.support.commands import Turn, everything_stored
from tests.support.providers import MODELS, Step

GEMINI = ("--model", MODELS["gemini"])
CI_PAGES = {
    "ci.md": "# Running in CI\n\n"
    + "\n\n".join(
        f"## {name}\n\nTo set up acme in {name}, add `acme check` to `{file}`."
        for name, file in [("GitHub Actions", "check.yml"), ("GitLab CI", ".gitlab-ci.yml"), ("Jenkins", "Jenkinsfile")]
    )
}
pytestmark = pytest.mark.usefixtures("embeddings")


@pytest.mark.parametrize(
    ("said", "question", "wanted", "stale"),
    [
        (["My name is Orla.", "Call me later."], "What is my name?", "Orla", "later"),
        (
            ["I work on project Heron.", "I was reassigned to project Ibis."],
            "Which project do I work on?",
            "Ibis",
            "Heron",
        ),
        (["I live in Tartu.", "I moved from Tartu to Porto."], "Where do I live?", "Porto", "live in Tartu"),
        (["I use Vim.", "I stopped using Vim.", "I started using Helix."], "Which editor do I use?", "Helix", "Vim"),
        (["Remember that I work at Fernhill", "I work at night."], "Where do I work?", "Fernhill", "night"),
        (["our queue is called ferry", "no wait, it's barge"], "what is our queue called?", "barge", "ferry"),
        (["how do I list releases? we build on Drone btw"], "which CI do we use?", "Drone", "releases"),
    ],
)
def test_the_present_fact_is_recalled(cli, said, question, wanted, stale):
    for message in said:
        cli.ask(message)
    turn = cli.ask(question)
    assert (turn.reason, wanted in turn.answer, stale in turn.answer) == ("fact_recalled", True, False)


def test_a_new_employer_comes_first_whether_or_not_it_replaced_the_old(cli):
    for message in ("I work at Fernhill Labs.", "I joined Brightmoor last month."):
        cli.ask(message)
    assert "Brightmoor" in cli.ask("Where do I work?").answer.partition("Fernhill")[0]


def test_a_correction_is_not_answered_with_the_fact_that_it_corrects(cli):
    assert "docuctl logs" in cli.ask("our staging db is called tern. how do i see the logs").answer
    assert cli.ask("scratch that, the staging db is called skua", "-c").status == "noted"


def test_what_only_sounds_alike_replaces_nothing(cli):
    said = [
        "I work on the payments team",
        "I work with the security team",
        "I am a staff engineer at Fernhill",
        "I am the admin of our GitLab group",
        "I work at night",
    ]
    for message in said:
        cli.ask(f"{message}.")
    assert all(each in " ".join(cli.facts()) for each in ("payments", "staff engineer"))
    assert "payments" in cli.ask("Which team am I on?").answer


def test_jokes_and_idioms_are_no_facts(cli):
    for message in ("Call me later.", "I work for hours without a break.", "I live in fear of Friday deploys."):
        assert cli.ask(message).status == "noted"
    assert cli.facts() == []


def test_asking_whether_something_is_so_does_not_state_it(cli):
    cli.ask("Am I running this on a Raspberry Pi?")
    assert cli.facts() == []


def test_facts_that_disagree_are_both_shown_the_newest_first(cli):
    lines = [{"text": f"My editor is {name}", "made_at": 1.79e9 + at} for at, name in enumerate(["Kate", "Zed"])]
    cli("memory", "import", "-", stdin="\n".join(map(json.dumps, lines)))
    answer = cli.ask("Which editor do I use?").answer
    assert answer.index("Zed") < answer.index("Kate")


def test_an_imported_fact_replaces_an_older_one_about_the_same_thing_and_no_other(cli):
    for message in ("I work in marketing", "Our staging database is called ant"):
        cli.ask(message)
    for message in ("I work in finance now", "Our production database is called bee"):
        cli.ask(message, "--user", "lee")
    cli("memory", "import", "-", stdin=cli("memory", "export", "--user", "lee").out)
    assert [each.split()[-1] for each in cli.facts()] == ["ant", "now", "bee"]


@pytest.mark.parametrize(
    ("said", "question", "value"),
    [
        ("Our staging cluster is called wren", "What is our production cluster called?", "wren"),
        ("My colleague Ines uses Emacs", "Which editor do I use?", "Emacs"),
    ],
)
def test_a_near_miss_is_shown_to_a_person_and_never_given_as_the_answer(cli, said, question, value):
    cli.ask(said)
    turn = cli.ask(question)
    assert (turn.reason, turn.status, value in turn.answer) == ("near_miss", "uncertain", False)
    assert said in cli("ask", question).out


def test_a_private_detail_is_remembered_only_on_request(cli, provider):
    assert cli.ask("I always take Prozac").reason == "private"
    assert "docuctl releases" in cli.ask("I am diabetic. How do I list releases?").answer
    provider.script = [Step(call="remember", args={"fact": "I always take Prozac"}), Step("Fine.")]
    assert "error" in cli.ask("I always take Prozac", *GEMINI).result
    assert not any(word in cli("memory", "export").out for word in ("Prozac", "diabetic"))
    cli.ask("Remember that I always take Prozac")
    assert cli.facts() == ["I always take Prozac"]


def test_what_is_known_of_the_setup_steers_the_search_and_is_named(cli, write, provider, home):
    pages, question = ("--pages", write(CI_PAGES)), "how do I set this up in our CI?"
    for user, name, file in (("dana", "GitLab CI", ".gitlab-ci.yml"), ("lee", "Jenkins", "Jenkinsfile")):
        cli.ask(f"we use {name}", *pages, "--user", user)
        turn = cli.ask(question, *pages, "--user", user)
        assert (turn.sources[0]["heading"], file in turn.answer) == (f"Running in CI > {name}", True)
        assert f"“we use {name}”" in turn.answer
    provider.script = [Step("See ci.md:9.")]
    assert "“we use GitLab CI”" in cli.ask(question, *pages, *GEMINI).answer
    cli.ask("Forget that we use Jenkins", *pages, "--user", "lee")
    assert "we use jenkins" not in everything_stored(home / "assistant.db")
    cli.ask("we use Buildbot", *pages, "--user", "kim")
    assert "Buildbot" not in cli.ask(question, *pages, "--user", "kim").answer


def test_a_digest_lists_each_question_once(cli):
    asked = ["How do I list releases?", "What does E102 mean?", "thanks", "How do I list releases?"]
    for message in asked:
        cli.ask(message)
    turn = cli.ask("What did we discuss today?")
    assert turn.reason == "digest"
    assert [turn.answer.count(each) for each in (*asked[:3], "troubleshooting.md")] == [1, 1, 0, 1]
    assert cli.ask("What did we discuss last year?").reason == "not_remembered"
    for number in range(12):
        cli.ask(f"How do I see all of the logs of the service that is called number{number} in production?")
    assert len(cli.ask("What did we discuss today?").answer.split()) < 80


def test_the_users_own_notes_are_recalled(cli, provider, home):
    cli.tool("journal", "save_note", "--title", "Failover", "--content", "Drain the replica, then promote quokka.")
    for question in ("What did I note about failover?", "how does failover go?"):
        turn = cli.ask(question)
        assert (turn.reason, "quokka" in turn.answer) == ("note_recalled", True)
    assert "quokka" not in cli.ask("What did I note about failover?", "--user", "lee").answer
    provider.script = [Step(call="load_memory", args={"query": "failover"}), Step("Promote quokka.")]
    assert "quokka" in json.dumps(cli.ask("What did I note about failover?", *GEMINI).result)
    cli.tool("journal", "delete_note", "--note-id", "n1")
    assert "quokka" not in everything_stored(home / "assistant.db")


def test_a_model_gets_compact_memories_or_else_the_recent_questions(cli, provider):
    def given_for(query):
        provider.script = [Step(call="load_memory", args={"query": query}), Step("Fine.")]
        result = cli.ask("What did I ask before?", *GEMINI).result
        return result, provider.requests[-1]["contents"][-1]["parts"][0]["functionResponse"]["response"]

    cli.ask("How do I list releases?")
    result, given = given_for("list releases")
    assert "event_id" in result["result"]["memories"][0]["custom_metadata"]
    assert {key for each in given["memories"] for key in each} == {"on", "from", "text"}
    result, given = given_for("zebra crossing")
    assert result["result"]["memories"] == given["memories"] == []
    assert [each["text"] for each in given["recent_questions"]] == ["How do I list releases?"]


def test_a_short_question_is_not_answered_from_a_conversation_about_other_docs(cli, write):
    other = write({"a.md": "# Retention\n\nSnapshots are kept for 90 days."}, "vault")
    cli.ask("What is the snapshot retention?", "--pages", other)
    for question in ("snapshot retention", "snapshot retention again?", "what was the snapshot retention"):
        assert "90 days" not in cli.ask(question).answer


def test_an_alerts_name_is_a_question_for_the_docs(cli, write):
    pages = write({"a.md": "# QueueLagHigh\n\nCheck the consumers with `acme lag`.", "b.md": "# Other\n\nNothing."})
    assert "acme lag" in cli.ask("QueueLagHigh what do I check", "--pages", pages).answer


def test_a_complaint_brings_the_next_best_passage(cli):
    first = cli.ask("How do I list releases?")
    second = cli.ask("that's wrong")
    assert (second.reason, second.sources[0]["heading"]) == ("next_best", first.sources[1]["heading"])


def test_the_lab_and_memory_run_on_words_alone(cli):
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = "off"
    asked = "I am on docuctl 1.x. How do I roll back production to r41?"
    lines = cli.lab(asked, "--remember", "--followup", "What did you tell me about production?").lines
    assert [Turn(each).reason for each in lines] == ["good_match", "conversation_recalled"]
    cli.ask("My editor is helix")
    assert "helix" in cli.ask("Which editor do I use?").answer
    assert cli.ask("Forget that my editor is helix").reason == "forgotten"
