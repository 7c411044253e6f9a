"""Every released name, argument, flag and preset is still there, in its place, with its default.

`released.txt` lists them. At a release, write it again with `python tests/test_released.py`.
"""

import dataclasses
import inspect
import pkgutil
from pathlib import Path

import typer
from transformers import PreTrainedConfig
from transformers.pipelines import PIPELINE_REGISTRY

import domainlens
from domainlens.checkpoints import bundled_names
from domainlens.configuration.presets import DETECTOR_PRESETS, SUMMARIZER_PRESETS
from domainlens.configuration.training_settings import TrainingSettings
from domainlens_cli.main import app

RELEASED = Path(__file__).with_name("released.txt")
TASKS = ("domain-detection", "domain-summarization", "extractive-summarization")
# What is public beside `__all__`.
DOCUMENTED = """
    DetNetModel.forward DetNetForDomainDetection.forward DetNetForDomainDetection.encode_definitions
    SummarizerModel.forward SummarizerForExtractiveSummarization.forward
    DetNetProcessor.__call__ DetNetProcessor.definition_ids SummarizerProcessor.__call__
    modeling.modeling_detnet.DomainDetectionOutput
    modeling.modeling_summarizer.ExtractiveSummarizationOutput
    corpus.DomainLabeler metrics.modules.Fragments metrics.modules.MacroF1 metrics.modules.Rouge
    metrics.f1.label_scores metrics.rouge.rouge metrics.fragments.fragment_statistics
    metrics.significance.approximate_randomization
    datasets_scripts.wiki.Wiki datasets_scripts.synthetic.Synthetic
    datasets_scripts.multisum.MultiSum datasets_scripts.cnndm.CnnDailyMail
    datasets_scripts.detnet_release.DetNetRelease datasets_scripts.builder.CorpusBuilder.save
"""


def fields(instance):
    stock = {field.name for field in dataclasses.fields(PreTrainedConfig)}
    for field in dataclasses.fields(instance):
        if field.name not in stock:
            yield f"{field.name}={getattr(instance, field.name)!r}"


def arguments(thing):
    if inspect.isclass(thing):
        if issubclass(thing, PreTrainedConfig):
            yield from fields(thing())
            return
        thing = thing.__init__
    if not getattr(thing, "__module__", "").startswith("domainlens"):
        return  # It is inherited from another library.
    for place, one in enumerate(inspect.signature(thing).parameters.values()):
        if one.name != "self":
            position = f"{place}: " if one.kind is one.POSITIONAL_OR_KEYWORD else ""
            yield position + str(one.replace(annotation=one.empty))


def flags(name, command):
    for one in command.params:
        default = "required" if one.required else repr(one.default)
        yield from (f"{name} {flag} {default}" for flag in [*one.opts, *one.secondary_opts])
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", subcommand)


def interface():
    for name in [*domainlens.__all__, *DOCUMENTED.split()]:
        yield name
        yield from (
            f"{name} {one}" for one in arguments(pkgutil.resolve_name(f"domainlens.{name}"))
        )
    for task in TASKS:
        entry = PIPELINE_REGISTRY.supported_tasks[task]
        yield f"{task} model={Path(entry['default']['model'][0]).name}"
        yield from (f"{task} {one}" for one in entry["impl"].arguments)
    yield from (f"setting {one}" for one in fields(TrainingSettings()))
    yield from (f"checkpoint {name}" for name in bundled_names())
    yield from (f"detector preset {name}" for name in DETECTOR_PRESETS)
    yield from (f"summarizer preset {name}" for name in SUMMARIZER_PRESETS)
    yield from flags("domainlens", typer.main.get_command(app))


def test_nothing_that_was_released_has_gone_or_changed():
    released, current = RELEASED.read_text(encoding="utf-8").splitlines(), set(interface())
    assert released
    assert [line for line in released if line not in current] == []


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{line}\n" for line in interface()), encoding="utf-8")
