import pytest

from domainlens import InputError
from domainlens.metrics.f1 import label_scores
from domainlens.metrics.modules import Fragments, MacroF1, Rouge


def test_macro_f1_gathers_batches(tmp_path):
    metric = MacroF1(cache_dir=str(tmp_path))
    metric.add(prediction=[], reference=["law"])
    metric.add_batch(predictions=[["law", "health"]], references=[["law"]])
    result = metric.compute(predictions=[["health"]], references=[["health"]])
    assert result["macro_f1"] == pytest.approx(200 / 3)
    assert result["domains"]["law"]["recall"] == 50


def test_a_label_outside_a_list_is_refused(tmp_path):
    with pytest.raises(InputError):
        MacroF1(cache_dir=str(tmp_path)).compute(predictions=["law"], references=[["law"]])


def test_rouge_is_a_mean(tmp_path):
    metric = Rouge(cache_dir=str(tmp_path))
    result = metric.compute(predictions=["courts rule", "a b"], references=["court rules", "a c"])
    assert result == {"rouge1": 75, "rouge2": 50, "rougeLsum": 75}


def test_fragments_take_summaries_as_predictions(tmp_path):
    metric = Fragments(cache_dir=str(tmp_path))
    result = metric.compute(predictions=["a b", "x"], references=["a b c d", "a b c d"])
    assert result == {"coverage": 0.5, "density": 1, "compression": 3}


def test_the_function_refuses_bare_strings_too():
    with pytest.raises(ValueError, match="list of labels"):
        label_scores(["law"], ["wall"])


@pytest.mark.parametrize("metric", [Rouge, Fragments])
def test_a_mean_of_nothing_is_refused(metric):
    with pytest.raises(ValueError, match="at least one"):
        metric().compute(predictions=[], references=[])
