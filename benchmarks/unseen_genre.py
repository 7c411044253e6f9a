"""Whether Meta helps on a genre that training never saw: small runs, leaving out each in turn."""

from tempfile import TemporaryDirectory

from common import parser, print_row, rows
from genres import against_lead

import domainlens
from domainlens.pipelines.loading import load_pipeline

# Each genre's corpus, and how many of its training documents are used.
GENRES = {
    "meeting": ("summaries/qmsum", 66),
    "paper": ("summaries/scisummnet", 150),
    "abstract": ("summaries/scitldr", 600),
}
NEWS_ARTICLES, MOST_SCORED = 1000, 150
SYSTEMS = {"tags": {}, "tags and Meta": {"meta_gamma": 0.5}}

data = parser(__doc__).parse_args().data
sets = {genre: rows(data, f"{corpus}/train")[:count] for genre, (corpus, count) in GENRES.items()}
sets["news"] = rows(data, "cnndm/train-0")[:NEWS_ARTICLES]

print_row("left out", *(f"{name}: ROUGE-1 over Lead" for name in SYSTEMS))
for unseen in GENRES:
    train = [row | {"source": genre} for genre in sets if genre != unseen for row in sets[genre]]
    gains = []
    for settings in SYSTEMS.values():
        with TemporaryDirectory() as folder:
            domainlens.train_summarizer(train, folder, max_sentences=300, validations=1, **settings)
            summarize = load_pipeline("extractive-summarization", folder)
            gains.append(against_lead(summarize, sets[unseen][:MOST_SCORED])[-1])
    print_row(unseen, *gains)
