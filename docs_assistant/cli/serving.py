"""`mcp` and `web`."""

import sys
import webbrowser
from argparse import Namespace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console


async def mcp(options: Namespace, resources: Resources) -> None:
    from docs_assistant.servers import mcp_server

    await mcp_server.serve(resources)


async def web(options: Namespace, resources: Resources) -> None:
    from docs_assistant.servers import web

    def announce(address: str) -> None:
        console.remark("Only your account can open this. Ctrl-C stops it.")
        print(address, flush=True)
        if sys.stdout.isatty() and not options.no_browser:
            webbrowser.open(address)

    await web.serve(resources, options.port, announce)
