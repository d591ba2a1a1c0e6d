import os
import signal

import pytest

from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.indexes import upkeep
from docs_assistant.library.indexes.origins import Folder
from docs_assistant.library.library import Library
from docs_assistant.library.pages import loading
from docs_assistant.library.sites import scanning, site
from tests.support.commands import Processes, eventually, finish


def many(count):
    return {f"p{n}.md": f"# Page {n}\n\nThe setting option{n} tunes part {n}." for n in range(count)}


def pages(library, query):
    return [each.passage.page for each in library.search(query)]


def test_what_is_skipped_is_listed_and_stops_nothing(cli, write):
    folder = write({"ok.md": "Fine.", "huge.md": "a " * loading.MAX_PAGE_BYTES, "blob.md": bytes(range(256)) * 9})
    write({"node_modules/x/a.md": "No.", "logo.png": b"\x89PNG", ".gitignore": "made.md", "made.md": "Generated."})
    outside = write({"secret.md": "Private."}, "elsewhere")
    for name, target in {"out.md": outside / "secret.md", "loop.md": "loop.md", "again": "."}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.md")
    (report,) = cli.json("index", "--pages", folder)
    assert report["pages"] == 2
    assert report["skipped"].keys() == {"huge.md", "blob.md", "out.md", "loop.md", "again"}
    assert "leaves the docs folder" in cli("index", "--pages", folder).out


def test_every_search_sees_the_folder_as_it_is_now(indexed, write):
    library = indexed({"a.md": "Uses walrus.", "b.md": "Uses otter."})
    path = library.site.root / "a.md"
    before = path.stat()
    write({"a.md": "Uses beaver.", "c.md": "Uses badger."})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # as `cp -p` and rsync leave it
    (library.site.root / "b.md").unlink()
    library.refresh()
    assert [pages(library, word) for word in ("walrus", "otter", "beaver", "badger")] == [[], [], ["a.md"], ["c.md"]]


def test_only_changed_passages_are_embedded_again(indexed, write, embeddings):
    library = indexed({"a.md": "# A\n\n## One\n\nFirst.\n\n## Two\n\nSecond."}, embeddings)
    write({"a.md": "# A\n\n## New\n\nThird.\n\n## One\n\nFirst.\n\n## Two\n\nSecond."})
    assert library.complete() == 1


def test_a_large_folder_is_answered_by_keyword_and_finished_in_the_background(cli, write, embeddings, monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_TO_EMBED_AT_ONCE", 10)
    folder = write(many(60))
    first = cli("search", "option42", "--pages", folder, "--json")
    assert first.lines[0]["page"] == "p42.md"
    assert "by keyword for now" in first.err
    eventually(lambda: not cli("search", "option42", "--pages", folder).err)


def test_the_likeliest_pages_are_read_first_when_time_is_short(write, home, monkeypatch):
    monkeypatch.setattr(upkeep, "READING_SECONDS", 0)
    monkeypatch.setattr("docs_assistant.library.indexes.origins.start_detached", lambda *_: None)
    monkeypatch.setattr("docs_assistant.library.indexes.indexing._LEAST_PAGE_SECONDS", 30)
    monkeypatch.setattr("docs_assistant.library.indexes.indexing._WRITE_EVERY_SECONDS", -1)
    library = Library(Folder(write(many(60)), home), Embeddings("off", home))
    library.refresh("what does option57 do")
    assert [page.path for page in library.pages()] == ["p57.md"]


def test_a_kill_and_two_indexers_at_once_leave_a_whole_index(write, home, embeddings):
    folder, shell = write(many(600)), Processes()
    doomed = shell.start("index", "--pages", folder)
    eventually(lambda: any(path.stat().st_size > 50_000 for path in home.glob("cache/indexes/*-wal")))
    doomed.send_signal(signal.SIGKILL)
    finish(doomed)
    reports = [finish(each).lines[0] for each in [shell.start("index", "--pages", folder, "--json") for _ in range(2)]]
    assert [report["passages"] for report in reports] == [600, 600]
    assert shell.json("search", "option599", "--pages", folder)[0]["page"] == "p599.md"


def test_a_damaged_index_is_built_again(cli, home):
    cli("index")
    next(home.glob("cache/indexes/*.db")).write_bytes(b"garbage" * 999)
    assert cli.json("search", "E102")[0]["page"] == "troubleshooting.md"


def test_without_the_embedding_model_search_is_by_keyword_and_says_so(cli):
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = "./no-such-model"
    result = cli("search", "E102", "--json")
    assert result.lines[0]["page"] == "troubleshooting.md"
    assert "keyword only" in result.err


def test_too_many_pages_or_none_are_refused(cli, write, monkeypatch):
    assert "does not exist" in cli("ask", "why", "--pages", "nowhere").refused()
    assert "holds no pages" in cli("ask", "why", "--pages", write({"a.png": b""}, "empty")).refused()
    monkeypatch.setattr(scanning, "MAX_PAGES", 2)
    assert "limit" in cli("index", "--pages", write(many(3))).refused()


@pytest.mark.parametrize(
    ("exclude", "left_out"),
    [
        ('["drafts/", "x/old.md", "*.tmp.md"]', "drafts/b.md x/drafts/c.md x/old.md x/y.tmp.md"),
        ('"/drafts"', "drafts/b.md"),
        ('["**/drafts/**"]', "drafts/b.md x/drafts/c.md"),
        (r"['x\old.md', './a.md']", "x/old.md a.md"),
        ('["x/*.md", "!x/old.md"]', "x/y.tmp.md"),
    ],
)
def test_excluded_paths_are_left_out(indexed, exclude, left_out):
    files = dict.fromkeys(["a.md", "drafts/b.md", "x/drafts/c.md", "x/old.md", "old.md", "x/y.tmp.md"], "Text.")
    library = indexed(files | {"docs-assistant.toml": f"exclude = {exclude}"})
    assert files.keys() - {page.path for page in library.pages()} == set(left_out.split())


@pytest.mark.parametrize(
    ("files", "inside", "product", "slug"),
    [
        ({"docs/pages/a.md": ""}, "docs/pages", "acme", "acme"),
        ({"mkdocs.yml": "site_name: Road Runner docs", "docs/a.md": ""}, "docs", "Road Runner", "road_runner"),
        ({"doc/conf.py": "project = 'my-tool'"}, "doc", "my-tool", "my_tool"),
        ({"docs-assistant.toml": 'product = "A {b}"'.encode("utf-16")}, "", "A {b}", "a__b_"),
    ],
)
def test_the_product_is_worked_out_from_the_folder(write, files, inside, product, slug):
    described = site.describe(write(files) / inside)
    assert (described.product, described.slug) == (product, slug)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("product = ", "Cannot read"),
        ("product = 3", "product is not valid"),
        ('product = " "', "product is not valid"),
        ("versions = [[1]]", "versions[0] is not valid"),
        ('versions = ["1", "2,3"]', "versions[1] is not valid"),
        ("exclude = true", "exclude[0] is not valid"),
        ('exclude = "!"', "as in .gitignore"),
    ],
)
def test_a_wrong_config_file_is_named(cli, write, content, says):
    error = cli("index", "--pages", write({"docs-assistant.toml": content, "a.md": "Text."})).refused()
    assert "docs-assistant.toml" in error
    assert says in error


def test_a_config_file_is_read_leniently(write, caplog):
    assert site.describe(write({"docs-assistant.toml": "versions = [2, 1.10]\ntheme = 1"})).versions == ("1.10", "2")
    assert "Ignoring 'theme'" in caplog.text
