import stat
import sys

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


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_rewritten_file_has_its_mode_from_the_first_byte(tmp_path, mode):
    (path := tmp_path / "a").write_bytes(b"old")
    path.chmod(mode)
    with writing_whole(path) as stream:
        assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {mode}
        stream.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)
