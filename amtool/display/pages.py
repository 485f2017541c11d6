"""The templates of the HTML pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def page_templates() -> Environment:
    return Environment(
        loader=PackageLoader("amtool.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
