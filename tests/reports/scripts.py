"""Documents, and what the scripted model does with them, for answers that take steps."""

import json
import re

from PIL import Image, ImageDraw, ImageFont

from tests.support.drawing import Drawing
from tests.support.office import saved, workbook

SHARE = "What share of the harbour's vessels were ferries?"
LARGEST = "Which orders have the largest amount?"
LISTING = "List all the goods that vessels bring to the harbour."
CHART = (0.1, 0.25, 0.9, 0.625)
RANKING = 'SELECT "Customer", "Amount" FROM orders_xlsx ORDER BY "Amount" DESC LIMIT 12'
TOTAL = 'SELECT sum("Amount") AS "Total" FROM orders_xlsx'


def harbour_pdf():
    """Its second page has only a chart, and its third is blank."""
    chart = Image.new("RGB", (960, 600), "white")
    pen = ImageDraw.Draw(chart)
    for at, (name, share, colour) in enumerate([("Ferries", 21, "teal"), ("Trawlers", 79, "orange")]):
        pen.rectangle((150 + 380 * at, 520 - 6 * share, 430 + 380 * at, 520), colour)
        pen.text((150 + 380 * at, 535), f"{name} {share}%", "black", ImageFont.load_default(40))
    return Drawing().paragraph(60, 100).page().image(chart, 60, 200, 480, 300).page().page().pdf()


def orders_xlsx():
    rows = ([f"<b>Firm {n}</b>", n] for n in range(1, 501))
    return saved(workbook(["Customer", "Amount"], *rows, title="Orders"))


def citing(sentence):
    """A reply that cites the first thing that the tools gave."""
    return lambda given: sentence.format(re.search(r"\[\d+\]", given)[0])


def read_the_chart(server, **options):
    server.call(("look", {"document": "harbour.pdf", "page": 2, "region": CHART}), text="Let me look at it. ")
    server.say(citing("Ferries were **21%** of the vessels {}."), **options)

    def judgement(brief):
        line = re.search(r'"quoted": \[.*?(\d+)\]', brief)[1]
        figures = {"21%": f"[{line}: 21%]"}
        return json.dumps({"claim": 1, "verdict": "supported", "lines": [line], "figures": figures})

    server.rule(judgement)


def run_query(server, sql, sentence):
    server.call(("query", {"sql": sql}))
    server.say(citing(sentence))


def list_too_little(server):
    server.say("The harbour master keeps a record of the goods [1].")
