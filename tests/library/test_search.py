import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from docs_assistant.agents.docs import lookups
from docs_assistant.errors import InputError
from docs_assistant.inference import weights
from docs_assistant.library.features import answers, passages, units
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.wording import render
from tests.support.library import answer_to

PAGES = {
    "retries.md": "# Retries\n\nSet `max-retry-count` to try a failed request again.",
    "verify.md": "# Checks\n\nThe `--no-verify` flag skips signature checks.",
    "verifying.md": "# Verifying\n\nVerify a download. There is no need to verify twice.",
    "errors.md": "# Errors\n\n## E4012\n\nThe disk quota is used up.",
    "bandwidth.md": "# Network\n\nLimit the bandwidth with `acme limit 10M`.",
    "zh.md": "# 配置\n\n可以通过环境变量设置代理服务器。",
    "CHANGELOG.md": "# Changes\n\n"
    + "".join(f"## 1.{n}\n\nFixed the bandwidth limit, case {n}.\n\n" for n in range(40)),
}


@pytest.fixture(params=["keyword", "both"])
def library(request, indexed):
    return indexed(PAGES, request.getfixturevalue("embeddings") if request.param == "both" else None)


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("--no-verify", "verify.md"),
        ("e4012", "errors.md"),
        ("maxRetryCount", "retries.md"),
        ("MAX_RETRY_COUNT", "retries.md"),
        ("bandwith", "bandwidth.md"),
        ("如何设置代理", "zh.md"),
        ("limit the bandwidth", "bandwidth.md"),
        ("what changed in 1.7", "CHANGELOG.md"),
    ],
)
def test_a_query_finds_its_page(library, query, page):
    assert library.search(query)[0].passage.page == page


def test_meaning_finds_a_page_that_shares_no_word(indexed, embeddings):
    assert indexed(PAGES, embeddings).search("out of storage space")[0].passage.page == "errors.md"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text()
    | st.lists(st.sampled_from(['"', "NEAR(", " OR ", "*", "body:", "-", "^", "quota", "'", "{"])).map("".join)
)
def test_any_text_is_a_safe_query(indexed, query):
    assert len(render(answer_to(indexed({"errors.md": PAGES["errors.md"]}), query)).split()) < 80


@pytest.mark.parametrize(
    ("question", "reason", "missing", "cited"),
    [
        ("how do I limit bandwidth", "good_match", (), [("bandwidth.md", 3)]),
        ("how do I limit bandwidth on Heroku", "never_mentioned", ("Heroku",), [("bandwidth.md", 3)]),
        ("does --no-limit skip signature checks", "never_mentioned", ("--no-limit",), [("verify.md", 3)]),
        ("what is a good recipe for lasagne", "no_match", (), []),
    ],
)
def test_the_reason_is_honest(library, question, reason, missing, cited):
    answer = answer_to(library, question)
    assert (answer.reason, answer.missing_words) == (reason, missing)
    assert [(each.page, each.line) for each in answer.citations] == cited
    assert all(word in render(answer) for word in (*missing, *(f"{page}:{line}" for page, line in cited)))


@pytest.mark.parametrize(("encoder", "group"), [(DEFAULT_EMBEDDINGS, "ALL"), (weights.KEYWORDS, "BY_WORDS")])
def test_every_feature_has_a_weight(encoder, group):
    fit = weights.load(encoder)
    assert fit.encoder == encoder
    assert (fit.passages.keys(), fit.units.keys()) == (getattr(passages, group).keys(), getattr(units, group).keys())
    assert all(each.weights.keys() == getattr(answers, group).keys() for each in (fit.covered, fit.right, fit.on_topic))


def test_a_score_is_the_sum_of_its_weighted_features(library):
    best = library.search("limit the bandwidth")[0]
    used = weights.load(DEFAULT_EMBEDDINGS if library.embeddings.encoder() else weights.KEYWORDS).passages
    assert best.score == pytest.approx(sum(used[name] * value for name, value in best.features.items()))


@pytest.mark.parametrize("joiner", [" ", "\n", "\n\n"])
def test_a_question_is_found_in_the_middle_of_a_chatty_message(library, joiner):
    before = ["Hi all, I hope that everyone had a lovely weekend.", "Ours was rainy, so we stayed in and baked."] * 21
    after = ["How was the concert, by the way?", "Anyway, I am off to lunch with my cousin.", "Thanks a million!"] * 3
    message = joiner.join([*before, "How do I limit the bandwidth?", *after])
    assert answer_to(library, message).citations[0].page == "bandwidth.md"


def test_a_quote_is_short_and_keeps_its_command_whole(indexed):
    filler = " ".join(f"Sentence {n} talks about other matters at some length." for n in range(12))
    command = "acme export --format csv \\\n    --output report.csv"
    library = indexed({"a.md": f"# A\n\n{filler}\n\nTo export a report:\n\n```console\n$ {command}\ndone\n```"})
    answer = render(answer_to(library, "export a report"))
    assert f"To export a report:\n\n```sh\n{command}\n```" in answer
    assert len(answer.split()) < 80


@pytest.mark.parametrize("name", ["../secret.md", "/etc/passwd", "link.md", ".env", "a\0b"])
def test_read_page_never_leaves_the_folder(indexed, write, name):
    secret = write({"secret.md": "Private."}, ".") / "secret.md"
    (write({".env": "A=1"}) / "link.md").symlink_to(secret)
    with pytest.raises(InputError, match="no page"):
        lookups.read(indexed(PAGES), name, 1, None)


def test_read_page_suggests_near_names_and_reads_long_pages_in_parts(indexed):
    library = indexed(PAGES | {"long.md": "\n\n".join(f"## Part {n}\n\nText {n}. " + "word " * 90 for n in range(40))})
    with pytest.raises(InputError, match=r"names: retries\.md"):
        lookups.read(library, "retrys", 1, None)
    headings, line = [], 1
    while line:
        part = lookups.read(library, "long", line, None).as_result()
        assert sum(len(each["text"]) for each in part["passages"]) <= lookups.MAX_PAGE_CHARS
        headings += [each["heading"] for each in part["passages"]]
        line = part.get("continues_at_line")
    assert headings == [f"long > Part {n}" for n in range(40)]
