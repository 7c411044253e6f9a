"""The page: its tabs and fields, and which action each button runs."""

from functools import partial

import gradio as gr
from gradio.components import Component

from ..reporting.review import INSTRUCTIONS
from . import actions
from .guard import UPLOAD_MEGABYTES
from .workspace import REVIEW_COLUMNS, Workspace

CSS = "iframe { width: 100%; height: 78vh; border: 1px solid #ddd; border-radius: 8px; }"
_CATEGORIES = "food: Dishes, and how they taste.\ndrinks\nservice: Waiters and staff.\nprice"
_DOWNLOADS = {"workbook": "report.xlsx", "report page": "report.html", "model": "model.zip"}
# A file goes to the browser inside its visitor's own event, so there is no link to share or guess.
_SAVE = """async (content) => {
  const file = await (await fetch("data:application/octet-stream;base64," + content)).blob();
  const link = { href: URL.createObjectURL(file), download: "%s" };
  Object.assign(document.createElement("a"), link).click();
  return "";
}"""
_NOT_YET = "<p>Make a report first.</p>"
# Uploads that no page came back for are deleted after this many seconds.
_HOUR = 3600
_MOST_VISITORS = 50

# A button, and the place for its progress.
_LongWork = tuple[gr.Button, gr.HTML]


def screens(model: str | None) -> gr.Blocks:
    with gr.Blocks(
        title="domainlens", analytics_enabled=False, delete_cache=(_HOUR, _HOUR)
    ) as page:
        space = gr.State(Workspace())
        gr.Markdown(
            "# domainlens\nName your categories, look at the report, correct it, and refit."
        )
        with gr.Tabs() as tabs:
            with gr.Tab("Texts"):
                fields, start = _texts(space)
            with gr.Tab("Report", id="report"):
                report = gr.HTML(_NOT_YET, padding=False)
            with gr.Tab("Highlights"):
                most = actions.MOST_HIGHLIGHTED_TEXTS
                gr.Markdown(f"The first {most} texts, word by word. The report reaches them all.")
                highlights = gr.HTML(_NOT_YET, padding=False)
            with gr.Tab("Correct"):
                table, phrase, refit = _corrections(space)
            with gr.Tab("Summarize"):
                domain = _summaries(space)
            with gr.Tab("Download"):
                _downloads(space)
        for button, bar in (start, refit):
            button.click(
                partial(actions.make_report, model=model),
                [space, *fields, table],
                [report, highlights, table, phrase, domain],
                show_progress_on=bar,
                concurrency_id="fitting",
            ).success(lambda: gr.Tabs(selected="report"), None, tabs)
    page.state_session_capacity = _MOST_VISITORS
    return page


def _long_work(label: str) -> _LongWork:
    return gr.Button(label, variant="primary"), gr.HTML(min_height=50)


def _texts(space: gr.State) -> tuple[list[Component], _LongWork]:
    with gr.Row():
        with gr.Column():
            label = f"A table or documents, up to {UPLOAD_MEGABYTES} MB in all"
            upload = gr.File(label=label, file_count="multiple", height=150)
            with gr.Row():
                names = gr.Textbox(label="Uploaded", interactive=False, min_width=110)
                text_column = gr.Textbox("text", label="Text column", min_width=110)
                by = gr.Dropdown([("nothing", "")], label="Compare by", min_width=140)
            pasted = gr.Textbox(label="Or paste text", lines=4, max_lines=10)
            by_line = gr.Checkbox(label="Each line is a text of its own")
        with gr.Column():
            info = "One a line, and any definition after a colon. With none, the model's are used."
            categories = gr.Textbox(
                label="Categories", info=info, placeholder=_CATEGORIES, lines=10
            )
            exhaustive = gr.Checkbox(label="Every text is in one of these")
            start = _long_work("Make the report")
    taken = upload.upload(actions.take_files, [space, upload], [upload, pasted, names])
    for event in (taken.success, text_column.blur):
        event(actions.list_columns, [space, text_column], by)
    return [pasted, by_line, text_column, by, categories, exhaustive], start


def _corrections(space: gr.State) -> tuple[gr.Dataframe, gr.Textbox, _LongWork]:
    gr.Markdown(f"These are a random sample. Double-click a cell to type. {INSTRUCTIONS}")
    phrase = gr.Textbox(label="Find other sentences", placeholder="A word, then Enter")
    table = gr.Dataframe(
        headers=REVIEW_COLUMNS,
        type="array",
        interactive=True,
        static_columns=[0, 1],
        column_widths=["60%", "20%", "20%"],
        wrap=True,
        show_row_numbers=True,
        max_height=420,
    )
    phrase.submit(actions.find_sentences, [space, table, phrase], table)
    return table, phrase, _long_work("Refit")


def _summaries(space: gr.State) -> gr.Dropdown:
    with gr.Row():
        query = gr.Textbox(label="A question", placeholder="Leave it empty for a general summary")
        domain = gr.Dropdown([("any", "")], label="Or a category")
        sentences = gr.Slider(1, 20, 5, step=1, precision=0, label="Sentences")
    button, summary = (
        gr.Button("Write the summary", variant="primary"),
        gr.Textbox(label="Summary", lines=8),
    )
    gr.on(
        [button.click, query.submit], actions.summarize, [space, query, domain, sentences], summary
    )
    for chosen, other in ((query, domain), (domain, query)):
        chosen.input(None, None, other, js="() => ''")
    return domain


def _downloads(space: gr.State) -> None:
    gr.Markdown(
        "The workbook has an overview, and your rows beside their labels. Unzip the model, and use "
        "it with `domainlens detect FILE --model model`."
    )
    with gr.Row():
        buttons = {name: gr.Button(f"Download the {kind}") for kind, name in _DOWNLOADS.items()}
    bar = gr.HTML(min_height=50)
    for name, button in buttons.items():
        content = gr.Textbox(visible=False)
        event = button.click(
            partial(actions.download, name=name), space, content, show_progress_on=bar
        )
        event.success(None, content, content, js=_SAVE % name)
