"""Configures the site that `make docs` builds.

The whole repository is the source folder, so that a link works both here and on the site.
"""

import re

project = "regbench"
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**.md", "results/tables/*.md"]
exclude_patterns = [".*", "build", "results/reference", "tests"]

extensions = ["myst_parser"]
myst_heading_anchors = 3

html_theme = "furo"
html_title = "regbench"
html_show_copyright = False
html_copy_source = False


def add_navigation(app, name, source):
    """Build the sidebar from the index's own lists, which keeps Sphinx's syntax out of the page."""
    if name == root_doc:
        for section in source[0].split("\n## ")[1:]:
            caption = section.splitlines()[0]
            pages = "\n".join(re.findall(r"\]\(([^)#]+)\.md\)", section))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{pages}\n```\n"
    elif name.startswith("results/tables/"):
        source[0] = f"---\norphan: true\n---\n# {name}\n\n{source[0]}"


def setup(app):
    app.connect("source-read", add_navigation)
