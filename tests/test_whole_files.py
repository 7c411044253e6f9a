import pytest

from domainlens.whole_files import writing_whole


def test_a_file_changes_only_once_it_is_whole(tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    with writing_whole(path) as first:
        first.write(b"first")
        with writing_whole(path) as second:
            second.write(b"second")
            assert path.read_bytes() == b"old"
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"first")


def test_a_failure_leaves_nothing(tmp_path):
    def fail():
        with writing_whole(tmp_path / "a") as stream:
            stream.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert not any(tmp_path.iterdir())
