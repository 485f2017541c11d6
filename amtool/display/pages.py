"""The templates of the HTML pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def page_templates() -> Environment:
    """Make a Jinja environment for `templates/`, which escapes values and refuses unknown names."""
    return Environment(
        loader=PackageLoader("amtool.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
