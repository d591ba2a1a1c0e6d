"""The name that release 1.0 gave a folder's product. Users' versions were saved under it, so this must not change."""

import re
from pathlib import Path

from docs_assistant.library.sites.generators import read_text

_GENERIC = re.compile(
    r"[._]?(docs?|documentation|pages|content|src|source|site|website|www|wiki|manual|guides?|book|html|build|public|"
    r"help|reference|versioned_docs|user[-_]?(guide|docs)|en(-\w\w)?|latest|stable|current)",
    re.IGNORECASE,
)
_VERSION = re.compile(r"(?:v|version[-_ ]?|release[-_])\d+(?:\.(?:\d+|x))*|\d{1,4}(?:\.(?:\d+|x))+", re.IGNORECASE)
_TITLE = r"""^\s*title\s*[:=]\s*["']?([^"'\n]+)"""
_TITLES = {
    **dict.fromkeys(("mkdocs.yml", "mkdocs.yaml"), r"""^site_name:\s*["']?([^"'\n#]+)"""),
    "conf.py": r"""^project\s*=\s*u?["']([^"'\n]+)""",
    **dict.fromkeys(("docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs"), _TITLE),
    **dict.fromkeys(("hugo.toml", "hugo.yaml", "config.toml", "book.toml", "_config.yml"), _TITLE),
}


def of(root: Path) -> str:
    for folder in (root, *root.parents):
        for name, pattern in _TITLES.items():
            match = re.search(pattern, read_text(f"{folder}/{name}"), re.MULTILINE)
            title = re.sub(r"(?i)\s+(docs|documentation|manual)$", "", match[1].strip()) if match else ""
            if title and not _GENERIC.fullmatch(title):
                return title
        if not (_GENERIC.fullmatch(folder.name) or _VERSION.fullmatch(folder.name)):
            return folder.name or "docs"
    return "docs"
