import pytest

from domainlens.processing.document import as_document
from domainlens.reading.file_documents import read_document


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return as_document(read_document(tmp_path / name, **options))

    return read
