"""The second round of parsing for `journal TOOL …` and `tutor TOOL …`, whose flags come from the tool's signature."""

from argparse import ArgumentParser, Namespace

from docs_assistant.agents import toolbox
from docs_assistant.cli import flags


def with_tool_arguments(options: Namespace) -> Namespace:
    usual = ArgumentParser(add_help=False)
    usual.add_argument("-h", "--help", action="help", help="show this help")
    flags.add_flags(usual, "user", "db", "pages", "model", "json")
    flags.add_continuing(usual)
    parser = toolbox.of_agent(options.agent).parser(options.tool, [usual])
    parser.epilog = f"example: docs-assistant {options.agent} {(parser.usage or '').partition(' [')[0]}"
    return parser.parse_args(options.arguments, options)
