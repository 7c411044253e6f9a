"""Fine-tune a detector or a summarizer with `transformers.Trainer`.

python examples/fine_tune.py detnet-fast labelled.jsonl --output runs/tuned
python examples/fine_tune.py summarizer-fast summaries.csv --output runs/tuned

Rows have `text`, and `labels` from the detector's domains or a `summary`.
"""

import argparse
from pathlib import Path

from datasets import load_dataset
from transformers import Trainer, TrainingArguments

import domainlens

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a bundled name, a folder or a Hub id")
parser.add_argument("data", type=Path, help="a .csv or .jsonl file")
parser.add_argument("--output", required=True)
parser.add_argument("--learning-rate", type=float, default=1e-3)
arguments = parser.parse_args()

start = domainlens.pipeline(model=arguments.model)
kind = "csv" if arguments.data.suffix == ".csv" else "json"
rows = load_dataset(kind, data_files=str(arguments.data), split="train")
splits = rows.train_test_split(test_size=0.2, seed=0)

trainer = Trainer(
    model=start.model,
    args=TrainingArguments(
        arguments.output,
        learning_rate=arguments.learning_rate,
        per_device_train_batch_size=16,
        eval_on_start=True,
        eval_strategy="epoch",
        save_strategy="no",
        remove_unused_columns=False,  # The collator reads the text itself.
    ),
    data_collator=domainlens.DataCollator(start.processor, start.model.config),
    train_dataset=splits["train"],
    eval_dataset=splits["test"],
)
trainer.train()
trainer.save_model()

if trainer.is_world_process_zero():  # Under torchrun, the others would not wait for the save.
    tuned = domainlens.pipeline(model=arguments.output)
    result = tuned(splits["test"][0])
    print(result.get("summary_text") or result["labels"])
