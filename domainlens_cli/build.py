"""`domainlens build`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import options

app = typer.Typer(help="Build a corpus to train or test on.", no_args_is_help=True)

Inputs = Annotated[list[str], Argument(metavar="INPUT...", help="Files, or folders of them.")]
Output = Annotated[Path, Option(help="The folder to save the corpus in.")]
Seed = Annotated[int, Option(help="The same seed gives the same corpus.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the corpus in the output.")]
PushToHub = Annotated[
    str | None, Option(metavar="ID", help="Upload the corpus to this dataset repository.")
]


@app.command()
def wiki(
    dump: Annotated[
        list[str],
        Argument(metavar="DUMP...", help="A pages-articles dump, or its parts: paths or URLs."),
    ],
    output: Output,
    domains: Annotated[
        Path | None,
        Option(help="YAML or JSON, as in law: {categories: [Law]}. Optional for en and zh."),
    ] = None,
    depth: Annotated[int, Option(min=0, help="Levels of subcategories to follow.")] = 3,
    cap: Annotated[int, Option(min=1, help="The most articles to sample for a domain.")] = 5000,
    sql: Annotated[
        list[str] | None,
        Option(help="Take categories from SQL: categorylinks, linktarget, page or page_props."),
    ] = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    push_to_hub: PushToHub = None,
) -> None:
    """Label a wiki's articles by the categories above them."""
    _build("wiki", "Wiki", **locals())


@app.command()
def synthetic(
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Tables, folders or Hub datasets of articles.")
    ],
    output: Output,
    documents: Annotated[int, Option(min=1, help="Documents for each split.")] = 200,
    max_sentences: Annotated[int, Option(min=1, help="The longest document.")] = 100,
    seed: Seed = 0,
    lead_column: Annotated[str, Option(help="The column to draw sentences from.")] = "lead",
    labels_column: options.LabelsColumn = "labels",
    label_separator: options.LabelSeparator = ";",
    encoding: options.Encoding = None,
    overwrite: Overwrite = False,
    push_to_hub: PushToHub = None,
) -> None:
    """Mix articles' lead sentences into documents with sentence labels."""
    _build("synthetic", "Synthetic", **locals())


@app.command()
def multisum(
    inputs: Inputs,
    output: Output,
    encoding: options.Encoding = None,
    overwrite: Overwrite = False,
    push_to_hub: PushToHub = None,
) -> None:
    """Make MULTI-SUM from Newsroom's release files."""
    _build("multisum", "MultiSum", **locals())


@app.command()
def cnndm(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help=".story files, tables, folders or a Hub dataset."),
    ],
    output: Output,
    url_lists: Annotated[
        list[str] | None,
        Option(help="See et al.'s URL lists, or their folder: they give splits and sources."),
    ] = None,
    hub_config: Annotated[str, Option(help="The Hub dataset's configuration.")] = "3.0.0",
    encoding: options.Encoding = None,
    overwrite: Overwrite = False,
    push_to_hub: PushToHub = None,
) -> None:
    """Make CNN/DailyMail, with each story's source."""
    _build("cnndm", "CnnDailyMail", **locals())


@app.command()
def detnet(
    inputs: Inputs,
    output: Output,
    encoding: options.Encoding = None,
    overwrite: Overwrite = False,
    push_to_hub: PushToHub = None,
) -> None:
    """Convert the files that DetNet's authors released."""
    _build("detnet_release", "DetNetRelease", **locals())


def _build(
    module: str,
    builder: str,
    output: Path,
    overwrite: bool,
    push_to_hub: str | None,
    **flags: object,
) -> None:
    builder_class = getattr(import_module(f"domainlens.datasets_scripts.{module}"), builder)
    if push_to_hub is not None:
        from domainlens.sharing import hub

        hub.check_login(push_to_hub)
    sizes = builder_class(**options.given(**flags)).save(output, overwrite)
    print(f"Wrote {output}: {', '.join(f'{size:,} {split}' for split, size in sizes.items())}.")
    if push_to_hub is not None:
        hub.upload(output, push_to_hub, repo_type="dataset")
