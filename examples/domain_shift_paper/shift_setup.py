"""The corpora, the summarizers and the scoring that the domain-shift experiments share."""

from functools import partial

import numpy as np

import domainlens
from domainlens.configuration.presets import SUMMARIZER_PRESETS
from domainlens.evaluation.experiment import (
    experiment_parser,
    read_split,
    remembered,
    sample,
    seeds_of,
    trained,
)
from domainlens.evaluation.intervals import across_seeds
from domainlens.metrics.rouge import rouge
from domainlens.pipelines.loading import load_pipeline
from domainlens.processing.document import as_document
from domainlens.selection.eligibility import by_preference, eligible_sentences

# The length of a summary, in sentences.
MULTISUM_LENGTH, CNNDM_LENGTH = 2, 3

SMALL_SENTENCES, SMALL_VALIDATION = 12, 400
SMALL = {
    "embedding_size": 32,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_attention_heads": 2,
    "num_filters": 16,
    "sentence_layers": 1,
    "vocab_size": 8000,
    "learning_rate": 3e-3,
    "epochs": 1,
    "min_steps": 120,
    "validations": 3,
}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# With --small, BERT is compared with the others on this many documents of each kind.
BERT_TRAIN, BERT_VALIDATION, BERT_TEST = 1000, 100, 300


def shift_parser(description):
    parser = experiment_parser(description)
    parser.add_argument("--encoder", help="a Hub encoder or a folder, in place of BERT")
    return parser


class Study:
    def __init__(self, options):
        self.options, self.runs = options, options.runs / "domain-shift"
        built = options.data / "multisum"
        self.multisum = built if built.is_dir() else options.data / "publications"
        self.cnndm = options.data / "cnndm"
        self.seeds = seeds_of(options)
        self.lead = [None] * len(self.seeds)

    def read(self, corpus, split):
        return read_split(corpus, split, SMALL_SENTENCES if self.options.small else None)

    def seen(self, split):
        """The training sources, less the Daily Mail, which the cross-dataset test holds."""
        return [row for row in self.read(self.multisum, split) if row["source"] != "dailymail"]

    def settings(self):
        """The test rows and the summary length of each of the paper's three settings."""
        # Renamed, so that these take the unknown tag although CNN is a training source.
        cross = [r | {"source": f"cnndm/{r['source']}"} for r in self.read(self.cnndm, "test")]
        return {
            "in-domain": (self.seen("test"), MULTISUM_LENGTH),
            "out-of-domain": (self.read(self.multisum, "test-unseen"), MULTISUM_LENGTH),
            "cross-dataset": (cross, CNNDM_LENGTH),
        }

    def system(self, preset, rows, validation, **overrides):
        """A model for each seed."""
        options = self.options
        recipe = SUMMARIZER_PRESETS[preset] | (SMALL if options.small else {}) | overrides
        if "encoder_name" in recipe and (options.encoder or options.small):
            recipe["encoder_name"] = options.encoder or SMALL_ENCODER
        validation = sample(validation, SMALL_VALIDATION if options.small else None)
        train = partial(trained, domainlens.train_summarizer, self.runs, rows, validation, preset)
        return [train(recipe | {"seed": seed}) for seed in self.seeds]

    def panels(self, systems, rows, validation):
        """Yield a title, each system's models, and how many test documents to use.

        With --small, BERT can read only a sample, so all systems are trained again on that.
        """
        if not self.options.small:
            yield "", {name: self.system(p, rows, validation) for name, p in systems.items()}, None
            return
        plain = {name: preset for name, preset in systems.items() if "bert" not in preset}
        yield "", {name: self.system(p, rows, validation) for name, p in plain.items()}, None
        few = sample(rows, BERT_TRAIN), sample(validation, BERT_VALIDATION)
        models = {name: self.system(preset, *few) for name, preset in systems.items()}
        yield f", trained on {len(few[0]):,} documents", models, BERT_TEST


def choices(model, rows, length):
    """The indices of each document's summary. The model `None` is Lead."""
    if model is None:  # It passes over the same captions and fragments as the pipeline does.
        tiers = (by_preference(one, eligible_sentences(one)) for one in map(as_document, rows))
        return [sorted([index for tier in one for index in tier][:length]) for one in tiers]

    def summarize():
        results = load_pipeline("extractive-summarization", str(model))(rows, num_sentences=length)
        return [[sentence["index"] for sentence in result["sentences"]] for result in results]

    return remembered(model / "choices", [rows, length], summarize)


def rouge_of(chosen, rows):
    """[documents, 3]: ROUGE-1, -2 and -L."""
    summaries = (
        "\n".join(" ".join(row["sentences"][index].split()) for index in indices)
        for indices, row in zip(chosen, rows, strict=True)
    )
    scores = map(rouge, summaries, (row["summary"] for row in rows))
    return np.array([list(one.values()) for one in scores])


def scores(system, rows, length):
    """[documents, seeds, 3]. Lead is the same for every seed, and is scored once."""
    scored = {one: rouge_of(choices(one, rows, length), rows) for one in dict.fromkeys(system)}
    return np.stack([scored[model] for model in system], axis=1)


def by_source(rows):
    """The indices of each source's rows."""
    sources = np.array([row["source"] for row in rows])
    return {str(source): np.flatnonzero(sources == source) for source in np.unique(sources)}


def only(source, rows):
    return [row for row in rows if row["source"] == source]


def mean(values):
    """Of [documents, seeds]."""
    return across_seeds(np.mean, values)
