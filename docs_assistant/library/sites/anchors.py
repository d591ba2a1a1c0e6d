"""The ids that site generators and forges make of headings."""

import re
import unicodedata

from docs_assistant.library.sites import urls
from docs_assistant.library.sites.generators import Generator, within


def of(heading: str, page: str, generator: Generator | None) -> str:
    kind = generator.kind if generator else ""
    if page.endswith((".adoc", ".asciidoc")):
        return _asciidoctor(heading, generator)
    if kind == "sphinx" or page.endswith((".rst", ".rest")):
        from docutils.nodes import make_id

        return make_id(heading)
    if generator and kind == "mkdocs" and "slugify" not in generator.text:  # one of its own is there to keep Unicode
        in_ascii = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
        return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", in_ascii).strip().lower())
    if kind in ("vitepress", "vuepress"):
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading))
        joined = re.sub(r"""[][\s~`!@#$%^&*()_+={}|\\;:"'“”‘’<>,.?/-]+""", "-", plain).strip("-").lower()
        return re.sub(r"^(?=[0-9])", "_", joined)
    return as_on_github(heading)


def as_on_github(heading: str) -> str:
    """Docusaurus, Hugo, mdBook, Jekyll and Starlight do the same."""
    kept = (each for each in heading.lower() if each in " -_" or each.isalnum() or unicodedata.category(each)[0] == "M")
    return "".join(kept).replace(" ", "-")


def _asciidoctor(heading: str, generator: Generator | None) -> str:
    sources = [generator, urls.playbook(generator)] if generator and generator.kind == "antora" else []

    def attribute(name: str) -> str:
        values = (within(each.settings, "asciidoc", "attributes", name) for each in sources)
        return next((each.removesuffix("@") for each in values if isinstance(each, str)), "_")

    words = re.findall(r"[^\W_]+(?:_+[^\W_]+)*", re.sub(r"[^\w .-]", "", heading.lower()))
    return attribute("idprefix") + attribute("idseparator")[:1].join(words) if words else ""
