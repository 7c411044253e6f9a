from domainlens.io.labels import LabelReader


def test_spellings_of_one_label_become_the_first():
    assert LabelReader()("sant\u00e9; SANTE\u0301 ; sante") == ["sant\u00e9", "sante"]
