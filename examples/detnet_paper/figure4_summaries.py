"""DetNet's Figure 4: a text's summary for each domain, its words shaded by their scores."""

from itertools import takewhile
from pathlib import Path

from detnet_setup import corpora
from matplotlib.figure import Figure

from domainlens.display.shown import PALETTE

from paper_tools.experiment import experiment_parser, print_table, save_figure

LINE, FONT_SIZE = 110, 9.6  # In characters, and in points.


def with_punctuation(text, word):
    return word["text"] + "".join(takewhile(".,;:!?".__contains__, text[word["end"] :]))


def draw(axes, words, top):
    """Write (word, colour, strength) triples in lines from `top`, and return the next free line."""
    column, line = 0, top
    for word, colour, strength in words:
        if column + len(word) > LINE:
            column, line = 0, line + 1
        axes.barh(line, len(word), height=0.85, left=column, color=colour, alpha=strength)
        axes.text(column, line + 0.22, word, family="monospace", size=FONT_SIZE, parse_math=False)
        column += len(word) + 1
    return line + 1


parser = experiment_parser(__doc__)
parser.add_argument("--text", type=Path, default=Path(__file__).parents[1] / "sample.txt")
parser.add_argument("--words", type=int, default=40, help="the length of each summary")
options = parser.parse_args()
corpus, text = corpora(options)["en"], options.text.read_text(encoding="utf-8")
detected = corpus.pipeline("DetNet*", options.seed)(text, level="word")
summarize = corpus.pipeline("DetNet*", options.seed, "domain-summarization")

figure = Figure()
axes, line, table = figure.add_axes((0, 0, 1, 1)), 0, []
for number, domain in enumerate(detected["scores"]):
    summary = summarize(text, domain=domain, max_words=options.words, exact=True)
    chosen = [sentence["index"] for sentence in summary["sentences"]]
    colour = PALETTE[number % len(PALETTE)]
    words = [
        (with_punctuation(text, word), colour, 0.8 * max(word["scores"][domain], 0))
        for index in chosen
        for word in detected["sentences"][index]["words"]
    ]
    axes.text(0, line, domain, color=colour, weight="bold", va="center")
    line = draw(axes, words, line + 1) + 0.3
    table.append([domain, " ".join(summary["summary_text"].split())])
axes.set(xlim=(0, LINE), ylim=(line, -1))
axes.set_axis_off()
figure.set_size_inches(LINE * FONT_SIZE * 0.6 / 72, line / 4.5)  # A letter is 0.6 em wide.
print_table("Figure 4: summaries by DetRank", ["domain", "summary"], table)
save_figure(figure, options.runs, "detnet_summaries")
