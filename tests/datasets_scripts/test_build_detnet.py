import pytest
from corpus_fixtures import build, refusal, write

ENGLISH = "#s-doc\t1\tTax\n#s-para\t1\n#s-sent\t1\t3\tTaxes rose.\nTaxes\tNNS\nrose\tVBD\n.\t.\n#e-sent\t1\n"  # noqa: E501
CHINESE = "#s-sent\n法院\n审理\nIBM\nPC\n案\n。\n#e-sent\n"


def test_documents_labels_and_splits(tmp_path, capsys):
    write(tmp_path / "in/train/1696648_GOV_BUS", ENGLISH + ENGLISH)
    write(tmp_path / "in/dev/7_LAW", CHINESE.replace("\n", "\r\n"))
    write(tmp_path / "in/syn_docs/0_LAW_sent", ENGLISH + CHINESE)
    write(tmp_path / "in/syn_docs/0_LAW_label", "GOV_BUS\nLAW\n")
    write(tmp_path / "in/side_des.txt", "Definitions.")
    splits = build(tmp_path / "out", "detnet", tmp_path / "in")
    [train], [validation], [synthetic] = splits["train"], splits["validation"], splits["synthetic"]
    assert train["sentences"] == ["Taxes rose ."] * 2
    assert train["labels"] == ["government", "business"]
    assert validation["sentences"] == ["法院审理IBM PC案。"]
    assert synthetic["sentence_labels"] == [["government", "business"], ["law"]]
    assert "1 files left out" in capsys.readouterr().err


def test_chinese_files_are_named_by_title(tmp_path):
    labels = {
        "宪法_政府_法律": ["government", "law"],
        "法律_法律": ["law"],
        "F-16 (战机)_军事": ["military"],
        "Web_2.0_商业_健康_生活": ["business", "health", "lifestyle"],
        "1984_普通": ["general"],
    }
    for name in labels:
        write(tmp_path / "in/train" / name, CHINESE)
    write(tmp_path / "in/syn_docs/0_法律_sent", CHINESE * 2)
    write(tmp_path / "in/syn_docs/0_法律_label", "政府_法律\n普通\n")
    splits = build(tmp_path / "out", "detnet", tmp_path / "in")
    assert {row["id"]: row["labels"] for row in splits["train"]} == labels
    assert splits["synthetic"][0]["sentence_labels"] == [["government", "law"], ["general"]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"1_XYZ": CHINESE}, "1_XYZ has the label 'XYZ'"),
        ({"1_LAW": CHINESE + "#s-sent\na"}, "1_LAW, line 9: #s-sent has no #e-sent"),
        ({"1_LAW": "#s-sent\na\n" + CHINESE}, "1_LAW, line 1: #s-sent has no #e-sent"),
        ({"1_LAW": "a\n#e-sent"}, "1_LAW, line 2: #e-sent has no #s-sent"),
        ({"1_LAW_sent": CHINESE, "1_LAW_label": "LAW\nGEN"}, "2 labels for 1 sentences"),
        ({"1_LAW_label": "LAW"}, "has no _sent file"),
        ({"notes.txt": "A"}, "gave no rows"),
    ],
)
def test_malformed_files(tmp_path, capsys, files, message):
    for name, content in files.items():
        write(tmp_path / "in" / name, content)
    assert message in refusal(capsys, tmp_path / "out", "detnet", tmp_path / "in")
