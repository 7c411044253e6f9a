"""What a run produced, for its caller and for its card."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    """What a detector makes of one domain, in the text that it was fitted to.

    Attributes:
        share: The share of the documents that have it as a label, from 0 to 1.
        sentence_share: The same, of the sentences.
        words: Those that set its sentences apart, best first.
    """

    share: float
    sentence_share: float
    words: list[str]


@dataclass
class TrainingResult:
    """What a run produced.

    Attributes:
        output_dir: The model's folder.
        metric: `"macro_f1"` or `"rouge1"`.
        score: The kept model's, in percent; `None` if there was nothing to measure it on.
        measured_on: What the score was measured on, in words.
        history: The step and the score of each validation.
        findings: What a fitted detector learnt of each domain.
        score_name: What the score is, in words. A detector's says whether documents, sentences or
            both were scored.
    """

    output_dir: str
    metric: str
    score: float | None = None
    measured_on: str = ""
    history: list[tuple[int, float]] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    score_name: str = ""
