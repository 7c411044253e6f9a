"""Small inputs for the builders' tests, and a way to run them."""

import json
from xml.sax.saxutils import escape, quoteattr

import yaml
from pyarrow import parquet

from domainlens_cli.main import run

NAMESPACES = {"Kategorie": 14, "Datei": 6, "Vorlage": 10}


def dump_xml(pages, language="de", first_id=1):
    """A dump of `{title: wikitext}`. Page ids count from `first_id`."""
    names = "".join(f'<namespace key="{key}">{n}</namespace>' for n, key in NAMESPACES.items())
    lines = [
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" xml:lang="{language}">',
        f"<siteinfo><case>first-letter</case><namespaces>{names}</namespaces></siteinfo>",
    ]
    for number, (title, text) in enumerate(pages.items(), start=first_id):
        target = text.partition("[[")[2].partition("]]")[0].lstrip(":")
        redirect = f"<redirect title={quoteattr(target)}/>" if text.startswith("#REDIRECT") else ""
        lines.append(
            f"<page><title>{escape(title)}</title><ns>{NAMESPACES.get(title.split(':')[0], 0)}</ns>"
            f"<id>{number}</id>{redirect}<revision><id>9</id><text>{escape(text)}</text>"
            "</revision></page>"
        )
    return "\n".join([*lines, "</mediawiki>"]).encode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def command(*arguments):
    return run(["build", *map(str, arguments)])


def card(folder):
    return yaml.safe_load((folder / "README.md").read_text(encoding="utf-8").split("---\n")[1])


def build(output, *arguments):
    """Each split's rows."""
    assert command(*arguments, "--output", output) == 0
    return {
        entry["split"]: [
            row for path in entry["path"] for row in parquet.read_table(output / path).to_pylist()
        ]
        for entry in card(output)["configs"][0]["data_files"]
    }


def every_row(splits):
    return [row for rows in splits.values() for row in rows]


def refusal(capsys, output, *arguments):
    """The one line that a failed build prints. It must leave nothing behind."""
    before = set(output.parent.iterdir())
    capsys.readouterr()
    assert command(*arguments, "--output", output) != 0
    assert set(output.parent.iterdir()) == before
    [line] = capsys.readouterr().err.splitlines()
    return line
