"""A credential in a URL serves once, and is then nowhere."""

import os
from pathlib import Path

import pytest

from tests.support.sources import Server, catalog, files_in, html, page

SECRET = "quietly-walking-otter"


@pytest.fixture
def run(cli, tmp_path):
    """Runs a command, and looks for the secret in what it printed and in every file."""

    def run(*arguments):
        result = cli(*arguments)
        assert SECRET not in result.out + result.err
        assert [name for name in files_in(tmp_path) if SECRET.encode() in (tmp_path / name).read_bytes()] == []
        return result

    return run


def with_login(url, login=f"dana:{SECRET}"):
    return url.replace("://", f"://{login}@")


@pytest.mark.parametrize(("typed", "sent"), [(f"dana:{SECRET}",) * 2, (SECRET, f"{SECRET}:")])
def test_git_gets_it_once_and_in_no_argument(run, repository, server, own_git_settings, write, typed, sent):
    repository.commit({"docs/a.md": page("One")})
    server.login, server.repositories = sent, repository.folder.parent
    own_git_settings.write_text("[credential]\nhelper = store\n")
    trace = os.environ["GIT_TRACE"] = str(write({"trace.log": ""}) / "trace.log")  # has each process's arguments
    added = run("docs", "add", "Acme", with_login(f"{server.url}/acme.git", typed))
    assert (added.status, "credential helper" in added.err) == (0, True)
    assert "remote-http" in Path(trace).read_text()
    assert catalog().named("Acme").location == f"{server.url}/acme.git"
    assert "credential helper" in run("docs", "update").refused(1)
    assert "could not fetch" in run("docs", "list").out


@pytest.mark.parametrize("account", ["", "dana@"])
def test_gits_own_helper_keeps_refreshes_working(cli, repository, server, own_git_settings, account):
    repository.commit({"docs/a.md": page("One")})
    server.login, server.repositories = f"dana:{SECRET}", repository.folder.parent
    own_git_settings.write_text("[credential]\nhelper = store\n")
    own_git_settings.with_name(".git-credentials").write_text(with_login(server.url) + "\n")
    assert cli("docs", "add", "Acme", f"{server.url}/acme.git".replace("://", f"://{account}")).status == 0
    assert cli("docs", "update").status == 0


def test_git_does_not_carry_it_to_where_it_is_redirected(run, repository, server):
    repository.commit({"docs/a.md": page("One")})
    other = Server()
    other.login, other.repositories = f"dana:{SECRET}", repository.folder.parent
    target = f"{other.url}/acme.git/info/refs?service=git-upload-pack"
    server.routes = {"/acme.git/info/refs": (302, {"Location": target}, "")}
    run("docs", "add", "Acme", with_login(f"{server.url}/acme.git")).refused(1)
    other.stop()
    assert other.asked() == other.asked(401) != []


def test_a_sites_login_comes_from_the_url_once_and_then_from_netrc(run, cli, server, own_git_settings):
    server.login, server.routes = f"dana:{SECRET}", {"/": html("Start")}
    assert "~/.netrc" in run("docs", "add", "Acme", with_login(server.url), "--url", with_login(server.url)).err
    assert "~/.netrc" in run("docs", "update").refused(1)
    netrc = own_git_settings.with_name(".netrc")
    netrc.touch(0o600)
    for machine, status in (("default", 1), ("machine 127.0.0.1", 0)):
        netrc.write_text(f"{machine} login dana password {SECRET}\n")
        assert cli("docs", "update").status == status


def test_a_token_that_a_site_repeats_is_not_stored(run, server):
    def guarded(body):
        return lambda request: body if request.query == f"key={SECRET}" else (403, {}, "")

    server.routes = {"/": guarded(html("Start", f"a?key={SECRET}")), "/a": guarded(html(f"Your key is {SECRET}"))}
    assert run("docs", "add", "Acme", f"{server.url}/?key={SECRET}", "--json").lines[0]["pages"] == 2


@pytest.mark.parametrize(
    "arguments",
    [
        "add Acme http://dana:SECRET@HOST/docs/",
        "add Acme http://HOST/acme.git?private_token=SECRET",
        "add Acme http://dana:SECRET/x@HOST/docs/",
        "add Acme ftp://dana:SECRET@HOST/",
        "add Acme dana:SECRET@HOST/docs",
        "add http://dana:SECRET@HOST/ Acme",
        "add Acme . --url dana:SECRET@HOST",
        "add Acme . --path http://dana:SECRET@HOST/",
        "add Acme . --tags http://dana:SECRET@HOST/",
        "add Acme . http://dana:SECRET@HOST/",
        "add Acme . http://SECRET@HOST/?k=SECRET",
        "add --from http://dana:SECRET@HOST/team.toml",
        "remove http://SECRET@HOST/",
        "update http://HOST/?k=SECRET",
    ],
)
def test_no_error_repeats_it(run, server, arguments):
    typed = arguments.replace("SECRET", SECRET).replace("HOST", server.url.removeprefix("http://"))
    assert run("docs", *typed.split()).status == 2
