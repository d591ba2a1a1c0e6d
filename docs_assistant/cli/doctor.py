"""`doctor`."""

import asyncio
from argparse import Namespace

from docs_assistant import health
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.settings import env_files


async def doctor(options: Namespace, resources: Resources) -> int:
    checks = await health.run_checks(resources)  # first, since a team's database settles who the user is
    settings = resources.settings
    chosen, leaving = health.settings_in_force(settings), await asyncio.to_thread(health.leaving_the_machine, settings)
    if options.json:
        for setting in chosen:
            console.emit({"setting": setting.name, "value": setting.value, "from": setting.origin})
        console.emit({"leaves_this_machine": leaving})
        for check in checks:
            console.emit({"check": check.name, "ok": check.ok, "detail": check.detail})
    else:
        files = ", ".join(f"{path}{'' if path.is_file() else ' (absent)'}" for path in env_files(settings.folders))
        lines = ["Settings", *(f"  {each.name:<11} {each.value}  ({each.origin})" for each in chosen)]
        lines += [f"  {'.env files':<11} {files}", "", "What leaves this machine"]
        lines += [*(f"  {line}" for line in leaving or ["Nothing."]), "", "Health"]
        lines += [f"  {'ok   ' if each.ok else 'FAULT'} {each.name:<11} {each.detail}" for each in checks]
        console.say("\n".join(lines))
    return 0 if all(each.ok for each in checks) else 1
