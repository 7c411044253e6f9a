"""Times `detnet-fast` for speed.py, in whichever checkout of domainlens is first on the path.

Each line of standard input is a level and its texts, in JSON, and is answered with the seconds.
"""

import json
import sys
import time

import torch

from domainlens.pipelines.loading import load_pipeline

torch.set_num_threads(1)
for line in sys.stdin:
    level, texts = json.loads(line)
    detect = load_pipeline("domain-detection", "detnet-fast", level=level, device="cpu")
    detect("A new pipeline remembers no words, but its first call is slow.")
    start = time.perf_counter()
    detect(texts)
    print(time.perf_counter() - start, flush=True)
