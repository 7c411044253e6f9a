"""What the tuned paths cost `detnet-accurate` in macro-F1 and in its scores, and what they gain."""

import numpy as np
from common import detector, macro_f1, parser, print_row, rows, seconds

PATHS = {
    "cpu": {"float32": {}, "onnx": {"backend": "onnx"}, "bfloat16": {"dtype": "bfloat16"}},
    "cuda": {"float32": {}, "float16": {"dtype": "float16"}, "bfloat16": {"dtype": "bfloat16"}},
}


def scores(results):
    return np.array([list(result["scores"].values()) for result in results])


def moves(first, second):
    return f"{np.abs(first - second).mean():.1e} / {np.abs(first - second).max():.1e}"


def rate(detect, texts):
    detect(texts[:8])
    return len(texts) / seconds(lambda: detect(texts))


options = parser(__doc__)
options.add_argument("--device", choices=PATHS, default="cpu")
options.add_argument("--every", type=int, default=1, help="time every n-th document")
arguments = options.parse_args()
sets = [rows(arguments.data, f"human-sentences/{name}") for name in ("sib200-en", "cap-sotu")]
news = [row["text"] for row in rows(arguments.data, "news-en/test")][:: arguments.every]

moved = ["from float32, mean / most", "with the batch, mean / most"]
print_row("path", "sib200-en", "cap-sotu", *moved, "documents a second")
reference = None
for name, path in PATHS[arguments.device].items():
    detect = detector("detnet-accurate", device=arguments.device, **path)
    results = [detect(test, level="document") for test in sets]
    f1 = [
        macro_f1([one["labels"] for one in found], [row["labels"] for row in test])
        for found, test in zip(results, sets, strict=True)
    ]
    batched = scores(results[0])
    alone = scores(detect(sets[0][:200], level="document", batch_size=1))
    reference = batched if reference is None else reference
    print_row(name, *f1, moves(batched, reference), moves(batched[:200], alone), rate(detect, news))
