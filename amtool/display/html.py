"""A diagnosis as one HTML file that needs no network."""

from base64 import b64encode
from typing import TextIO

from amtool import __version__
from amtool.diagnosis.report import Diagnosis
from amtool.display.examples import panels
from amtool.display.findings import Findings
from amtool.display.pages import page_templates
from amtool.display.plots import plots
from amtool.display.tables import column_groups, legible


def write_html(diagnosis: Diagnosis, stream: TextIO) -> None:
    """Write the report of a diagnosis, with its styles, script and plots inside it."""
    templates = page_templates()
    templates.filters |= {"data_url": _data_url, "legible": legible, "groups": column_groups}
    findings = Findings(diagnosis)
    page = templates.get_template("report.html").render(
        diagnosis=diagnosis,
        findings=findings,
        panels=panels,
        plots=plots(diagnosis, findings.names),
        version=__version__,
    )
    print(page, file=stream)


def _data_url(svg: str) -> str:
    """As an image, a plot keeps its ids and styles to itself, and can run no script."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
