"""Small files of each format, as bytes."""

import io
import zipfile

FIRST, LAST = "The clinic opened on Monday.", "Its doctors treat ninety patients a week."
_SPACES = 'xmlns:w="w" xmlns:a="a" xmlns:p="p" xmlns:r="office/relationships"'


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def links(**targets):
    listed = (f'<Relationship Id="{k}" Type="x/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def docx(body, main="document", files=(), **parts):
    xml = {name: f"<w:{name} {_SPACES}>{inner}</w:{name}>" for name, inner in parts.items()}
    return zipped(
        {
            "_rels/.rels": links(officeDocument=f"/word/{main}.xml"),
            f"word/{main}.xml": f"<w:document {_SPACES}><w:body>{body}</w:body></w:document>",
            **{f"word/{name}.xml": content for name, content in xml.items()},
            **dict(files),
        }
    )


def tags(**values):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())


def run(text, **properties):
    return f"<w:r><w:rPr>{tags(**properties)}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, more="", **properties):
    runs = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{tags(**properties)}{more}</w:pPr>{runs}</w:p>"


def shape(text, role="body", attributes="", place=""):
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr {attributes}/><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>'
        f"<p:spPr>{place}</p:spPr><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    )


def pptx(slides, hidden=(), files=()):
    """The slides' files are named in the reverse of their order."""
    names = {f"s{at}": f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))}
    listed = "".join(f'<p:sldId id="256" r:id="{key}"/>' for key in names)
    parts = {
        "_rels/.rels": links(officeDocument="ppt/presentation.xml"),
        "ppt/_rels/presentation.xml.rels": links(**names),
        "ppt/presentation.xml": f"<p:presentation {_SPACES}><p:sldIdLst>{listed}</p:sldIdLst>"
        '<p:sldSz cx="900" cy="600"/></p:presentation>',
    }
    for at, (name, shapes) in enumerate(zip(names.values(), slides, strict=True)):
        parts[f"ppt/{name}"] = (
            f'<p:sld {_SPACES} show="{int(at not in hidden)}">'
            f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"
        )
    return zipped(parts | dict(files))


def pdf(*pages, scanned=False):
    """Each page is a list of lines: a text, its height, and whether it is invisible."""
    picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q " * scanned
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        content = picture + " ".join(
            f"BT /F 10 Tf {3 * invisible} Tr 50 {height} Td ({text}) Tj ET"
            for text, height, invisible in lines
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{at} 0 obj\n{one}\nendobj\n" for at, one in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
