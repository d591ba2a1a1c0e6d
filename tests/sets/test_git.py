"""Docs from git repositories."""

import os
from pathlib import Path

import pytest

from docs_assistant.errors import InputError
from docs_assistant.library import sources
from docs_assistant.library.sources import docs_folder, forges, git_command, tags
from tests.support.commands import eventually
from tests.support.sources import catalog, copy_of, files_in, page, pages_of

CODE = {f"src/{name}.py": "" for name in "abcdefgh"}


def fetched(name="Acme"):
    return [each.version for each in copy_of(name).snapshots]


def test_the_docs_and_their_settings_are_kept_and_no_more(cli, repository):
    settings = {"mkdocs.yml": "site_name: Acme\ndocs_dir: manual\n"}
    repository.commit({"manual/a.md": page("One"), "manual/shot.png": "x", "README.md": page("Top")} | settings | CODE)
    assert "Took the folder manual." in cli("docs", "add", "Acme", repository.url).out
    assert files_in(copy_of("Acme").snapshots[0].folder.parent) == ["manual/a.md", "mkdocs.yml"]


def test_a_snapshot_moves_only_when_its_content_changes(cli, repository):
    cli.json("docs", "add", "Acme", repository.commit({"docs/a.md": page("One")} | CODE).url)
    first = copy_of("Acme").snapshots[0].folder
    repository.commit({"src/a.py": "changed"})
    assert cli.json("docs", "update")[0]["outcome"] == "unchanged"
    assert copy_of("Acme").snapshots[0].folder == first
    repository.commit({"docs/a.md": None, "docs/b.md": page("Two")})
    assert cli.json("docs", "update")[0]["outcome"] == "updated"
    assert (pages_of("Acme"), files_in(first)) == (["b.md"], ["a.md"])


def test_a_ref_is_a_branch_a_tag_or_a_commit(cli, repository):
    repository.commit({"docs/a.md": page("One")}, "v1").git("branch", "release/1.x")
    commit = repository.git("rev-parse", "HEAD")
    repository.commit({"docs/b.md": page("Two")})
    for ref in ("release/1.x", "v1", commit):
        assert cli.json("docs", "add", "Acme", repository.folder, "--ref", ref, "--replace")[0]["pages"] == 1


def test_what_is_not_there_is_refused(cli, repository, tmp_path):
    assert "has no branch" in cli("docs", "add", "Acme", repository.url).refused()
    repository.commit({"docs/a.md": page("One")} | CODE, "v1")
    for options, cause in (
        (["--ref", "nope"], "no branch or tag 'nope'"),
        (["--path", "nope"], "no folder nope"),
        (["--path", "src"], "holds no pages"),
        (["--tags", "release-*"], "Its tags include v1"),
    ):
        assert cause in cli("docs", "add", "Acme", repository.url, *options).refused()
    assert "git repository" in cli("docs", "add", "Acme", (tmp_path / "nope").as_uri()).refused()
    os.environ["PATH"] = str(tmp_path)
    assert "Install it" in cli("docs", "add", "Acme", repository.url).refused(1)
    assert catalog().sets() == []


def test_tags_are_versions_that_are_fetched_when_wanted(cli, repository):
    repository.commit(CODE, "v0.1.0")
    repository.commit({"doc/old.md": page("Old")}, "v1.2.0").commit({"doc/old.md": page("Newer")}, "v1.9.0")
    repository.commit({"doc/old.md": None, "website/docs/new.md": page("New")}, "v1.10.0", "v2.0.0-rc.1")
    (added,) = cli.json("docs", "add", "Acme", repository.url, "--tags", "v*", "--ref", "main")
    assert added["versions"] == ["0.1.0", "1.2.0", "1.9.0", "1.10.0", "next"]
    assert fetched() == ["1.10.0", "next"]
    acme = catalog().named("Acme")
    assert files_in(catalog().fetch(acme, "1.2.0").snapshots[0].folder) == ["old.md"]
    with pytest.raises(InputError, match=r"no Acme docs for 0\.1\.0"):
        catalog().fetch(acme, "0.1.0")
    assert "No docs for 0.1.0" in cli("docs", "list").out
    catalog().want(acme, "1.9.0")
    eventually(lambda: "1.9.0" in fetched())


def test_a_refresh_takes_new_tags_and_keeps_what_is_wanted(cli, repository):
    repository.commit({"docs/a.md": page("One")}, "v1.0", "v1.1")
    cli.json("docs", "add", "Acme", repository.url, "--tags", "v*")
    catalog().fetch(catalog().named("Acme"), "1.0")
    for tag, kept in (("v1.2", ["1.0", "1.1", "1.2"]), ("v1.3", ["1.0", "1.2", "1.3"])):
        repository.commit({"docs/a.md": page(tag)}, tag)
        cli.json("docs", "update")
        assert fetched() == kept


@pytest.mark.parametrize(
    ("names", "pattern", "versions"),
    [
        ("v1.10.0 v1.9.0 v2.0.0-rc.1 v2.0.0b1 v2.0.0.dev3 stable", "*", "1.9.0 1.10.0"),
        ("k8s-1.2.3 other-9.0 k8s-1.3.0+build5 k8s-1.4-source", "k8s-*", "1.2.3 1.3.0 1.4"),
        ("@acme/cli@2.1.0 REL_15_2 v3 r2024-01-05", "*", "2.1.0 3 15.2 2024.01.05"),
        ("v1.0-rc.10 v1.0-rc.2 v1.0-beta.1", "v*", "1.0-beta.1 1.0-rc.2 1.0-rc.10"),
    ],
)
def test_versions_of_tags(names, pattern, versions):
    assert list(tags.releases(names.split(), pattern)) == versions.split()


def test_links_are_followed_only_inside_the_repository(cli, repository, write):
    outside = write({"secret.md": page("Secret")}, "outside")
    links = {"docs/absolute.md": outside / "secret.md", "docs/up": Path("../../../outside"), "docs/loop": Path("..")}
    links |= {"docs/news.md": Path("../NEWS.md"), "docs/more": Path("../extra"), "mkdocs.yml": outside / "secret.md"}
    repository.commit({"docs/a.md": page("One"), "NEWS.md": page("News"), "extra/b.md": page("Two"), "out": outside})
    cli.json("docs", "add", "Acme", repository.commit(links).url)
    root = copy_of("Acme").snapshots[0].folder.parent
    assert files_in(root) == ["docs/a.md", "docs/more/b.md", "docs/news.md"]
    assert not any(each.is_symlink() for each in root.rglob("*"))
    assert "no folder out" in cli("docs", "add", "Other", repository.url, "--path", "out").refused()


def test_a_tree_that_goes_up_writes_nothing_outside(cli, repository, home):
    repository.commit({"a.md": page("One")})
    inner, blob = repository.git("rev-parse", "HEAD^{tree}", "HEAD:a.md").split()
    tree = repository.git("mktree", given=f"040000 tree {inner}\t..\n100644 blob {blob}\tb.md\n")
    repository.git("update-ref", "refs/heads/main", repository.git("commit-tree", "-m", "Up", tree))
    cli.json("docs", "add", "Acme", repository.url, "--path", ".")
    assert [each.name for each in home.rglob("*.md")] == ["b.md"]


def test_no_hook_filter_or_other_repository_is_touched(cli, repository, own_git_settings, write, tmp_path):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    repository.commit({"docs/a.md": page("One"), "docs/big.pdf": pointer, ".gitattributes": "* filter=lfs\n"})
    hooks = write(dict.fromkeys(("reference-transaction", "post-checkout"), f"#!/bin/sh\ntouch {tmp_path}/ran\n"), "h")
    for hook in hooks.iterdir():
        hook.chmod(0o700)
    own_git_settings.write_text(f'[core]\nhooksPath = {hooks}\n[filter "lfs"]\nsmudge = touch {tmp_path}/ran\n')
    os.environ["GIT_OBJECT_DIRECTORY"] = str(tmp_path / "user")
    assert "Left out 1 file kept in Git LFS." in cli("docs", "add", "Acme", repository.url).out
    assert (files_in(tmp_path / "user"), (tmp_path / "ran").exists()) == ([".gitconfig"], False)


def test_only_the_docs_of_the_last_commit_are_downloaded(cli, repository, server):
    repository.commit({"docs/old.md": page("Old")}).commit({"docs/old.md": None, "docs/a.md": page("One")} | CODE)
    repository.commit({"src/big.c": "unwanted"}).git("config", "uploadpack.allowFilter", "true")
    for unwanted in repository.git("rev-parse", "HEAD:src/big.c", "HEAD~2:docs/old.md").split():
        (repository.folder / ".git" / "objects" / unwanted[:2] / unwanted[2:]).unlink()  # sending it would fail
    server.repositories = repository.folder.parent
    assert cli.json("docs", "add", "Acme", f"{server.url}/acme.git")[0]["pages"] == 1


def test_a_repository_on_a_plain_web_server(cli, repository, server, monkeypatch):
    monkeypatch.setattr(git_command, "TIMEOUT_SECONDS", 60)  # a fetch that recurses is stopped soon
    repository.commit({"docs/a.md": page("One")}).git("update-server-info")
    inner = repository.folder / ".git"
    server.routes = {f"/acme.git/{name}": (inner / name).read_bytes() for name in files_in(inner)}
    assert cli.json("docs", "add", "Acme", f"{server.url}/acme.git")[0]["pages"] == 1


@pytest.mark.parametrize(
    ("location", "forge"),
    [
        ("https://github.com/org/acme", "https://github.com/org/acme/blob/main/docs"),
        ("github.com/org/acme", "https://github.com/org/acme/blob/main/docs"),
        ("git@github.com:org/acme", "https://github.com/org/acme/blob/main/docs"),
        ("https://github.com/org/acme/tree/release/1.x/notes", "https://github.com/org/acme/blob/release/1.x/notes"),
    ],
)
def test_a_forges_addresses_work_with_the_users_own_settings(cli, repository, own_git_settings, location, forge):
    repository.commit({"docs/a.md": page("One"), "notes/b.md": page("Two")}).git("branch", "release/1.x")
    own_git_settings.write_text(
        f'[url "{repository.url}"]\ninsteadOf = https://github.com/org/acme\ninsteadOf = git@github.com:org/acme\n'
    )
    cli.json("docs", "add", "Acme", location)
    assert copy_of("Acme").snapshots[0].forge == forge


@pytest.mark.parametrize(
    ("location", "address"),
    [
        ("ssh://git@gitlab.example.com:2222/a/b/c.git", "https://gitlab.example.com/a/b/c/-/blob/v1/docs"),
        ("https://code.example.com/a/b/-/tree/main", "https://code.example.com/a/b/-/blob/v1/docs"),
        ("https://codeberg.org/a/b/src/branch/main/x", "https://codeberg.org/a/b/src/tag/v1/docs"),
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/src/v1/docs"),
        ("https://example.com/a/b.git", ""),
        ("https://git.example.com/a/b", ""),
    ],
)
def test_where_a_repositorys_files_are_shown(location, address):
    assert (sources.kind_of(location), forges.files_address(location, "tag", "v1", "docs")) == ("git", address)


@pytest.mark.parametrize(
    "location", ["https://docs.github.com/en/actions", "https://github.github.io/a/b", "https://example.com/a/b/tree/c"]
)
def test_a_site_is_not_taken_for_a_repository(location):
    assert sources.kind_of(location) == "site"


def find(listing, **options):
    files = dict(each.partition("=")[::2] for each in listing.split(" | ")) | CODE
    return docs_folder.find(files, lambda paths: {each: files[each] for each in paths}, **options)


DOCUSAURUS = "website/docusaurus.config.js=  path: '../docs', | website/versioned_docs/version-1/a.md | docs/a.md"


@pytest.mark.parametrize(
    ("listing", "folder"),
    [
        ("README.md | docs/a.md | examples/x/mkdocs.yml | examples/x/docs/a.md", "docs"),
        ("website/docs/a.md | website/blog/b.md", "website/docs"),
        ("docs/source/conf.py | docs/source/index.rst | docs/README.md", "docs/source"),
        ('guide/book.toml=src = "text" | guide/text/a.md | tests/book.toml | tests/src/a.md', "guide/text"),
        ("site/config/_default/hugo.toml | site/content/en/a.md | site/layouts/a.html", "site/content"),
        ("docs/antora.yml | docs/modules/ROOT/pages/a.adoc", "docs"),
        ("docs/astro.config.mjs | docs/src/content/docs/a.mdx | docs/README.md", "docs/src/content/docs"),
        ("_config.yml | README.md | docs/a.md", "docs"),
        ("mkdocs.yml=docs_dir: ../../elsewhere | docs/a.md", "docs"),
        ("docs/a.md | packages/x/mkdocs.yml | packages/x/docs/a.md", "docs"),
        ("packages/x/docs/a.md", "packages/x/docs"),
        (DOCUSAURUS, "website"),
        (" | ".join(f"runbooks/{number}.md" for number in range(9)), ""),
    ],
)
def test_the_docs_folder_is_found(listing, folder):
    assert find(listing) == folder


def test_a_tag_has_only_its_own_docs_of_a_docusaurus_site():
    assert find(DOCUSAURUS, one_version=True) == "docs"


@pytest.mark.parametrize(
    ("listing", "said"), [("a/docs/x.md | b/docs/y.md", "a/docs or b/docs"), ("README.md", "no obvious docs folder")]
)
def test_a_path_is_asked_for_where_the_folder_is_not_obvious(listing, said):
    with pytest.raises(InputError, match=f"{said}.*--path"):
        find(listing)
