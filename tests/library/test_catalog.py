import pytest

from docs_assistant.errors import InputError
from docs_assistant.folders import Folders
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet


@pytest.fixture
def catalog(tmp_path):
    catalog = Catalog(Folders(tmp_path, tmp_path, tmp_path))
    for name in ("Acme CLI", "Вики"):
        catalog.put(DocsSet(name=name, location=str(tmp_path)))
    return catalog


@pytest.mark.parametrize(("typed", "name"), [("acme-cli", "Acme CLI"), ("acme_cli", "Acme CLI"), ("вики", "Вики")])
def test_a_set_is_found_whatever_the_case_and_punctuation(catalog, typed, name):
    assert catalog.named(typed).name == name


def test_another_name_of_the_same_length_in_another_script_finds_no_set(catalog):
    with pytest.raises(InputError, match="No docs set is named"):
        catalog.named("База")
