"""For the tests of the formats whose readers are handed a file."""

from docs_assistant.library.readers import binary_reader_for
from docs_assistant.library.splitting import passages
from docs_assistant.library.versions import VersionMarkers


def document_of(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return binary_reader_for(path.name)(path)


def passages_of(path, content):
    return passages.split(path.name, document_of(path, content), VersionMarkers("acme"))


def line_with(text, wanted):
    return next(number for number, line in enumerate(text.split("\n"), 1) if wanted in line)
