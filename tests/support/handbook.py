"""A small docs folder for the tests of corrections."""

HANDBOOK = {
    "docs-assistant.toml": 'product = "kiln"\nversions = ["1.x", "2.x"]\n',
    "cache.md": """\
# The build cache

## Clear the cache

To clear the build cache, run `kiln cache clear`. The next build starts from nothing.

## Size of the cache

The build cache is limited to 5 GB. Set `cache.limit` to change that.

## Shared cache

A team shares one build cache on the server. An administrator empties it with `kiln admin purge --remote`.
""",
    "builds.md": """\
# Builds

## Start a build

Start a build with `kiln build`. It uses the cache where it can.

## Cancel a build

To cancel a running build, use `kiln cancel <id>`.

In 1.x, cancel a running build with `kiln build --abort <id>`.
""",
}
CLEAR, REWORDED, NEIGHBOUR = (
    "How do I clear the build cache?",
    "how can I clear the build cache",
    "How big can the build cache get?",
)
