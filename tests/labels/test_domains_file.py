import pytest

from domainlens import InputError
from domainlens.labels.domains_file import read_domains


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("- no\n- 007\n", {"no": "", "007": ""}),
        ('{\n\t"a": "Aye.",\n\t"b": null\n}', {"a": "Aye.", "b": ""}),
        ("a:\n  definition: Aye.\n  categories: [A]\nb:\n", {"a": "Aye.", "b": ""}),
        ("a: [refund, 404]\nb:\n  - late\n", {"a": "refund, 404", "b": "late"}),
        ("a:\n  Description: Aye\n  keywords: [x, y]\n", {"a": "Aye. x, y"}),
        ("a:\n  examples: [It broke., Late.]\n", {"a": "It broke. Late."}),
        ("domains:\n  a: Aye.\n  b: [x]\n", {"a": "Aye.", "b": "x"}),
        ("Categories: [a, b]\n", {"a": "", "b": ""}),
        ("labels:\n  - name: a\n    description: Aye.\n  - name: b\n", {"a": "Aye.", "b": ""}),
        ("a:\xa0Aye.\nb: [x]\n", {"a": "Aye.", "b": "x"}),
        ('{"\\ud83c\\udf55": "Pizza."}', {"\U0001f355": "Pizza."}),
        ("- a: Aye.\n- b\n", {"a": "Aye.", "b": ""}),
        ("domains: [dns, whois]\nmail: [spam]\n", {"domains": "dns, whois", "mail": "spam"}),
    ],
)
def test_a_domains_file(tmp_path, content, expected):
    (tmp_path / "d.yaml").write_text(content, encoding="utf-8")
    assert read_domains(tmp_path / "d.yaml") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: x\na: y\n", "'a' is a duplicate"),
        ("a\nb\n", "list of names"),
        ("a: [b\n", "line 1"),
        ("a: x\nb: Staff: rude\n", "line 2.*quotes around"),
        ("a:\n  notes: Aye.\n", "'a' has the key 'notes'"),
        ("version: 2\ndomains: [a, b]\n", "'version' stands beside 'domains'"),
        ("- name: a\n- name: A\n", "duplicate"),
        ("a: [{b: c}]\n", "text or a list of words"),
    ],
)
def test_a_bad_domains_file(tmp_path, content, message):
    (tmp_path / "d.yaml").write_text(content)
    with pytest.raises(InputError, match=f"d.yaml.*{message}"):
        read_domains(tmp_path / "d.yaml")
