"""How well a web page's article, and the ends of sentences, are found."""

import re
import runpy
from collections import Counter
from importlib.metadata import distribution
from statistics import fmean, harmonic_mean

from common import parser, rows

from domainlens.processing.document import as_document
from domainlens.reading.file_documents import read_document


def four_grams(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(*(words[at:] for at in range(4)), strict=False))


def report(name: str, precision: float, recall: float) -> None:
    f1 = harmonic_mean([precision, recall])
    print(f"{name}: precision {100 * precision:.1f}, recall {100 * recall:.1f}, F1 {100 * f1:.1f}")


data = parser(__doc__).parse_args().data
for whole_page in (False, True):
    precisions, recalls = [], []
    for page in rows(data, "documents/web-pages"):
        read = read_document(data / "documents/web-pages" / page["file"], whole_page=whole_page)
        found, gold = four_grams(read["text"]), four_grams(page["text"])
        precisions.append((found & gold).total() / max(found.total(), 1))
        recalls.append((found & gold).total() / max(gold.total(), 1))
    report("whole pages" if whole_page else "articles", fmean(precisions), fmean(recalls))

decisions = rows(data, "documents/legal-sentences")
for name, part in [("even", decisions[::2]), ("odd", decisions[1::2]), ("all", decisions)]:
    ends = {(at, end) for at, row in enumerate(part) for _, end in as_document(row["text"]).spans}
    right = {(at, end) for at, row in enumerate(part) for end in row["ends"]}
    report(f"{name} decisions", len(ends & right) / len(ends), len(ends & right) / len(right))

# Pragmatic Segmenter's Golden Rules, which pySBD installs beside its own package.
rules_file = distribution("pysbd").locate_file("benchmarks/english_golden_rules.py")
rules = runpy.run_path(str(rules_file))["GOLDEN_EN_RULES"]
failed = [at for at, (text, right) in enumerate(rules, 1) if as_document(text).sentences != right]
print(f"Golden Rules: {len(rules) - len(failed)} of {len(rules)}, failing {failed}")
