"""Docs from sites."""

import gzip
import json
import time
from email.utils import formatdate

import pytest

from docs_assistant.library.sources import site_client, site_crawl, site_files
from docs_assistant.text.strings import decode
from tests.support.sources import Server, catalog, copy_of, html, page, pages_of

LISTS = ("/robots.txt", "/docs/llms.txt", "/docs/sitemap.xml", "/sitemap.xml", "/llms.txt")


@pytest.fixture
def add(cli, server):
    return lambda path="/docs/": cli("docs", "add", "Acme", server.url + path)


@pytest.fixture
def pauses(monkeypatch):
    """In place of waiting."""
    monkeypatch.setattr(site_client, "sleep", (asked := []).append)
    return asked


def sitemap(server, changed, tag="url"):
    entries = "".join(
        f"<{tag}><loc>{server.url}{path}</loc><lastmod>{at}</lastmod></{tag}>" for path, at in changed.items()
    )
    root = "urlset" if tag == "url" else "sitemapindex"
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def pages_asked(server, status=None):
    return [each for each in server.asked(status) if each not in LISTS]


def moved(to):
    return 302, {"Location": to}, ""


def test_links_are_followed_under_the_prefix_and_by_robots(add, server):
    other = Server()
    links = ("a#top", "a?x=1", "index.html", "/docs-old/", "/blog", "%2e%2e/blog", f"{other.url}/docs/", "mailto:a@b")
    start = html("Start", *links, "away", "far", "old", "loop", "private/x", "sneak", "shot.png", "http://[")
    server.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /docs/private/\n",
        "/docs": moved("/docs/"),
        "/docs/": start,
        "/docs/index.html": start,
        "/docs/a": html("A"),
        "/docs/away": moved("/blog"),
        "/docs/far": moved(f"{other.url}/docs/"),
        "/docs/loop": moved("/docs/loop"),
        "/docs/sneak": moved("/docs/private/y"),
        "/docs/old": '<html><head><meta http-equiv="Refresh" content="0; url=new/"></head></html>',
        "/docs/new/": html("New"),
    }
    assert add("/docs").status == 0
    other.stop()
    assert (set(pages_asked(server)), other.log) == (set(server.routes) - set(LISTS), [])
    (snapshot,) = copy_of("Acme").snapshots
    addresses = {"a.html": "/docs/a", "index.html": "/docs/", "new/index.html": "/docs/new/"}
    assert json.loads(snapshot.addresses.read_text()) == {file: server.url + path for file, path in addresses.items()}
    assert pages_of("Acme") == list(addresses)


def test_a_page_whose_name_ends_like_a_file_is_told_by_its_type(add, server):
    names = ["Array.map", "Enum.zip", "System.Xml"]
    server.routes = {
        "/docs/": html("Start", *names, "manual.zip", "feed.xml"),
        "/docs/manual.zip": (200, {"Content-Type": "application/zip"}, "PK"),
        "/docs/feed.xml": (200, {"Content-Type": "text/plain"}, "<feed>News</feed>"),
        **{f"/docs/{name}": html(name) for name in names},
    }
    assert add().status == 0
    assert pages_of("Acme") == [*(f"{name}.html" for name in names), "index.html"]


def test_llms_txt_comes_first(add, server):
    server.routes = {
        "/docs/llms.txt": "# Acme\n\n- [A](a.md): the first\n- [More](more/llms.txt)\n- [Blog](/blog.md)\n",
        "/docs/more/llms.txt": f"{server.url}/docs/more/b.md\n",
        "/docs/sitemap.xml": sitemap(server, {"/docs/c": ""}),
        "/docs/a.md": page("A", "See [C](c)."),
        "/docs/more/b.md": page("B"),
        "/docs/c": html("C"),
    }
    add()
    assert pages_of("Acme") == ["a.md", "more/b.md"]


def test_a_documents_address_stands_for_it_alone(add, server):
    description = "openapi: 3.1.0\ninfo: {title: Acme}\npaths: {/pets: {get: {summary: List the pets}}}\n"
    server.routes = {"/api.yaml": (200, {"Content-Type": "application/yaml"}, description), "/llms.txt": "[A](a)"}
    add("/api.yaml")
    assert (pages_of("Acme"), server.asked()) == (["api.yaml"], ["/robots.txt", "/api.yaml"])


def test_a_list_of_dead_links_gives_way_to_the_next(add, server):
    server.routes = {"/docs/llms.txt": "[A](a.md)", "/docs/sitemap.xml": html("Any page"), "/docs/": html("Start")}
    add()
    assert pages_of("Acme") == ["index.html"]


def test_a_sitemap_index_from_robots_and_only_what_changed(add, cli, server):
    def publish(changed):
        server.routes["/maps/one.xml.gz"] = gzip.compress(sitemap(server, changed).encode())

    server.routes = {f"/docs/{name}": html(name) for name in "abc"}
    server.routes["/robots.txt"] = f"Sitemap: {server.url}/maps/index.xml\n"
    server.routes["/maps/index.xml"] = sitemap(server, {"/maps/one.xml.gz": "", "/maps/index.xml": ""}, "sitemap")
    publish(dict.fromkeys(("/docs/a", "/docs/b", "/docs/c", "/blog"), "2020-01-01"))
    add()
    server.routes["/docs/b"], server.log = html("Better"), []
    publish({"/docs/a": "2020-01-01", "/docs/b": "2020-02-02"})
    cli.json("docs", "update")
    assert [each for each in pages_asked(server) if "/maps/" not in each] == ["/docs/b"]
    assert pages_of("Acme") == ["a.html", "b.html"]
    server.routes["/maps/one.xml.gz"] = (503, {}, "")
    assert "HTTP 503" in cli("docs", "update").refused(1)
    assert pages_of("Acme") == ["a.html", "b.html"]


def test_a_refresh_asks_what_changed_drops_what_is_gone_and_keeps_what_fails(add, cli, server):
    def dated(request):
        at = "Wed, 01 Jan 2020 00:00:00 GMT"
        is_same = request.headers["If-Modified-Since"] == at
        return (304, {}, "") if is_same else (200, {"Last-Modified": at, "ETag": None}, html("Dated"))

    server.routes = {"/docs/": html("Start", "a", "b", "dated"), "/docs/a": html("A", "deep"), "/docs/dated": dated}
    server.routes |= {"/docs/b": html("B"), "/docs/deep": html("Deep")}
    add()
    first, server.log = copy_of("Acme").snapshots, []
    assert cli.json("docs", "update")[0]["outcome"] == "unchanged"
    assert (pages_asked(server, 200), len(pages_asked(server, 304)), copy_of("Acme").snapshots) == ([], 5, first)
    server.routes |= {"/docs/a": (500, {}, "Oops"), "/docs/b": (410, {}, "")}
    assert "Could not fetch 1 page" in cli("docs", "update").out
    assert pages_of("Acme") == ["a.html", "dated.html", "deep.html", "index.html"]


@pytest.mark.parametrize("status", [500, 404, 401])
def test_a_site_that_gives_nothing_leaves_the_last_copy(add, cli, server, status):
    server.routes = {"/docs/": html("Start")}
    add()
    before = copy_of("Acme")
    server.routes = {"/docs/": (status, {}, "")}
    cli("docs", "update").refused(2 if status == 404 else 1)
    assert (copy_of("Acme").snapshots, copy_of("Acme").checked_at) == (before.snapshots, before.checked_at)
    assert f"HTTP {status}" in cli("docs", "list").out
    server.routes = {"/docs/": html("Start")}
    assert cli.json("docs", "update")[0]["trouble"] == ""


@pytest.mark.parametrize(
    ("routes", "status", "cause"),
    [
        ({}, 2, "HTTP 404"),
        ({"/docs/": moved("/manual/")}, 2, "/manual/, outside"),
        ({"/robots.txt": "User-agent: docs-assistant\nDisallow: /\n"}, 2, "robots.txt forbids"),
        ({"/robots.txt": (503, {}, "")}, 1, "robots.txt: HTTP 503"),
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 9000\n"}, 1, "too slow"),
        ({"/docs/": (200, {"Content-Type": "image/png"}, "x")}, 2, "image/png"),
        ({"/docs/": (429, {"Retry-After": "7200"}, "")}, 1, "7,200 seconds"),
    ],
)
def test_a_site_without_pages_is_refused(add, server, routes, status, cause):
    server.routes = routes
    assert cause in add().refused(status)
    assert catalog().sets() == []


def test_a_server_that_is_down_is_a_failure_of_the_network(add, server):
    server.stop()
    assert "Check the address and the network" in add().refused(1)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(add, server, pauses, as_date):
    wait = formatdate(time.time() + 110, usegmt=True) if as_date else "110"
    replies = iter([(503, {"Retry-After": wait}, ""), html("Start")])
    server.routes = {"/docs/": lambda _: next(replies)}
    assert add().status == 0
    assert [0 < each <= 110 for each in pauses] == [True]


def test_the_crawl_delay_comes_before_each_request(add, server, pauses):
    server.routes = {"/robots.txt": "User-agent: *\nCrawl-delay: 100\n", "/docs/": html("Start")}
    add()
    assert len(pauses) == len(server.log) - 1


@pytest.mark.parametrize(("limit", "value", "said"), [("MAX_PAGES", 3, "3 pages"), ("MAX_BYTES", 2**20, "1 MiB")])
def test_a_limit_that_is_reached_is_said(add, cli, server, monkeypatch, limit, value, said):
    monkeypatch.setattr(site_crawl, limit, value)
    server.routes = {f"/docs/{at or ''}": html(f"Page {at}", at + 1) + " " * 400_000 for at in range(9)}
    assert f"Stopped at the limit of {said}" in add().out
    assert (len(pages_of("Acme")), said in cli("docs", "list").out) == (3, True)


def test_a_page_is_limited_by_its_size_unpacked(add, server):
    packed = {"Content-Encoding": "gzip"}
    server.routes = {
        "/docs/": (200, packed, gzip.compress(html("Start", "bomb").encode())),
        "/docs/bomb": (200, packed, gzip.compress(b" " * 5 * site_files.MAX_PAGE_BYTES)),
    }
    assert "/docs/bomb: it is over the limit of 4 MiB" in add().out
    assert pages_of("Acme") == ["index.html"]


def test_files_have_safe_names_their_types_extension_and_their_charset(add, server):
    def typed(kind, body):
        return 200, {"Content-Type": kind}, body

    server.routes = {
        "/docs/_hidden/.env": html("Hidden"),
        "/docs/a.html": html("File"),
        "/docs/a.html/b": html("Under a file"),
        "/docs/A": html("Upper case"),
        "/docs/" + "long" * 99: html("Long"),
        "/docs/nul%00:%0A": html("Odd"),
        "/docs/notes": typed("text/markdown; charset=koi8-r", page("Да").encode("koi8-r")),
        "/docs/api": typed("application/json", '{"openapi": "3.1.0", "paths": {}}'),
        "/docs/search.json": typed("application/json", '{"index": []}'),
        "/docs/manual": typed("application/pdf", "%PDF-1.4"),
    }
    server.routes["/docs/"] = html("Start", *server.routes)
    assert add().status == 0
    upper, *others = pages_of("Acme")
    assert upper.startswith("A-")
    assert others == [
        *("a.html", "a.html-pages/b.html", "api.json", "hidden/env.html", "index.html"),
        *("long" * 18 + ".html", "manual.pdf", "notes.md", "nul-.html"),
    ]
    assert decode((copy_of("Acme").snapshots[0].folder / "notes.md").read_bytes()) == page("Да")
