import os

import pytest

from tests.support.handbook import HANDBOOK


@pytest.fixture
def handbook(write, embeddings):
    os.environ["DOCS_ASSISTANT_PAGES"] = str(folder := write(HANDBOOK, "kiln"))
    return folder
