import pytest


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes, exactly as given, and gives the file's path."""

    def write(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
