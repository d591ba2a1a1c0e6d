"""The words that the rules know: what is lasting, what is passing, and what is nobody's business."""

import re

from docs_assistant.text import words


def _any(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{alternatives})(?![\w-])", re.IGNORECASE)


SENSITIVE = re.compile(
    r"@\w[\w-]*\.\w|\d(?:[ ().-]{0,2}\d){6}|[$€£] ?\d|\[masked |"
    + _any(
        r"e-?mail|phone|mobile number|cell|whatsapp|address|street|apartment|zip|post ?code|live at"  # contact
        r"|salary|income|earn|wage|bank|iban|credit|debit|card|debt|loan|mortgage|rent|tax|savings|bonus|pin"  # money
        r"|diagnos\w+|medic\w+|meds|pills?|insulin|therap\w+|doctor|surgery|disease|illness|sick|pregnant|disab\w+"
        r"|adhd|autis\w+|dyslexi\w|diabet\w+|depress\w+|anxiety|bipolar|cancer|hiv|asthma|allerg\w+|migraines?|blood"
        r"|\w*-?blind\w*|deaf|hearing|wheelchair|rsi|epilep\w+|condition|antidepress\w+|screen reader|alcoholic"
        r"|ssn|social security|passport|licen[cs]e number|national id|(?:employee|badge) (?:id|number)|visa|born"
        r"|birth\w*|age|years old|religio\w+|muslim|christian|catholic|jewish|hindu|buddhist|atheist|church|mosque|pray"
        r"|gay|lesbian|bisexual|trans(?:gender)?|gender|ethnic\w*|race|citizen\w*|nationality|immigra\w+|vote|union"
        r"|wife|husband|partner|son|daughter|kids?|mother|father|maiden|password|passphrase"
    ).pattern,
    re.IGNORECASE,
)

UNSURE = _any(
    r"if|unless|when(?:ever)?|suppose|supposing|assum\w+|imagine|pretend|hypothetic\w+|let'?s say|^say|for example|e\.g"
    r"|maybe|perhaps|probably|might|would|could|should|will|\w+'ll|going to|gonna|plan\w*|hope|wish|consider\w*"
    r"|think\w*|guess|not sure|said|says|claims?|told|wrote|according|kidding|joking|used to|translate"
)
PASSING = _any(
    r"today|tonight|tomorrow|yesterday|right now|at the moment|for now|temporar\w+|this (?:morning|afternoon|week"
    r"|sprint|time|once)|next (?:week|month|quarter|year)|until|again|here|this|that|these(?! days)|it|them"
)
TROUBLE = _any(
    r"errors?|fail\w*|crash\w*|broken?|breaks|bugs?|stuck|hangs?|down|slow\w*|wrong|missing|empty|full|expired|invalid"
    r"|flaky|red|dead|dying|unreachable|offline|unhealthy|mess|problem|issue|weird|fine|ok|okay|good|bad|great|too"
    r"|gone|late|ready|done|out|up|off|fire|huge|big|small|old|busy|locked|trouble|confus\w+|nothing|not|no|\w+n't"
)

FORGETTING_TERMS = frozenset(words.terms("forget delete remove erase drop wipe clear discard scratch stop"))

ROLES = (
    r"engineer|developer|dev|programmer|sre|sysadmin|admin(?:istrator)?|manager|lead|architect|analyst|scientist|dba"
    r"|designer|writer|tester|intern|student|maintainer|consultant|contractor|freelancer|researcher|cto|director|owner"
)
LASTING_THINGS = frozenset(
    """cluster region namespace zone environment registry repo repository monorepo branch project service database
    server host bucket account org organization company team squad role job title department editor ide shell terminal
    os distro laptop machine workstation desktop language stack framework cloud provider ci timezone username handle
    domain context runner backend frontend manager linter formatter window rotation browser tool tracker""".split()  # noqa: SIM905
)
LASTING_VERBS = (
    r"use|prefer|deploy|release|ship|host|store|keep|write|code|develop|maintain|own|manage|lead|target|support|pin"
    r"|build|test|format|lint|back up|publish|work|follow|track|indent|squash|rebase|sign|do|run"
)

KINDS = {
    "region": _any(
        r"(?:us|eu|ap|sa|ca|me|af|europe|asia|australia)-[a-z]+-?\d[a-z]?|(?:east|west|north)(?:us|europe)\d?"
    ),
    "editor": _any(
        r"n?vim|neovim|emacs|vs ?code|visual studio(?: code)?|intellij|pycharm|goland|sublime|helix|zed|nano"
    ),
    "shell": _any(r"bash|zsh|fish|powershell|nushell|tcsh"),
    "os": _any(r"mac(?: ?os|book)?|linux|ubuntu|debian|fedora|arch|nixos|rhel|centos|alpine|windows|wsl2?|freebsd"),
    "cloud": _any(r"aws|gcp|azure|google cloud|hetzner|digitalocean"),
    "ci": _any(r"github actions|gitlab ci|jenkins|circleci|buildkite|travis|teamcity"),
    "timezone": _any(r"(?:utc|gmt)(?:[+-]\d+)?|[ce]est|cet|[pmce][sd]t|ist|jst|time ?zone"),
    "indentation": _any(r"tabs|(?:\w+ )?spaces"),
    "theme": _any(r"(?:dark|light) (?:mode|theme)"),
}
"""Kinds of value of which one has one at a time, so that a new one replaces the old."""
