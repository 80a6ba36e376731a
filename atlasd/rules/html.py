"""The rule keys that only HTML pages use."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field

from atlasd.rules.values import Glob, Many, Pattern, Section, Selector, Word


def _check_exact_name(name: str) -> str:
    if name[0] in ".#" or name.split() != [name]:
        raise ValueError(f"{name!r} is not a plain name; selectors go under junk.selectors")
    return name


ExactName = Annotated[Word, AfterValidator(_check_exact_name)]


class Junk(Section):
    tags: Many[ExactName] = ()
    """Element names."""
    ids: Many[ExactName] = ()
    """Exact ids, never substrings."""
    classes: Many[ExactName] = ()
    """Exact class names, never substrings."""
    selectors: Many[Selector] = ()
    """CSS selectors."""


class Hints(Section):
    """Names that usually mean something. Each match is checked against what it holds."""

    main: Many[Selector] = ()
    """Where the content finder starts, if the match holds enough of the page's prose."""
    chrome: Many[Selector] = ()
    """Removed, unless it holds code, a table, the page's title or much of its prose."""
    menus: Many[Selector] = ()
    """Removed if it is mostly links."""
    permalinks: Many[Selector] = ()
    """Removed, unless it wraps the words of its heading."""


class Skip(Section):
    """A kind of page that is no document. Every condition that is given must hold."""

    select: Selector | None = None
    """The page has such an element."""
    path: Many[Glob] = ()
    """The file's path matches one of these gitignore-style patterns."""
    max_chars: int | None = Field(None, ge=0)
    """The page's content is no longer than this."""


class Code(Section):
    titles: Many[Selector] = ()
    """The title, such as a file name, of the code block that follows."""
    language_attributes: Many[Word] = ()
    """Attributes, on the block or a wrapper, that name the language."""
    language_classes: Many[Pattern] = ()
    """Patterns for the `class` attribute of the block or a wrapper; group 1 is the language."""
    no_language: Many[Word] = ()
    """Names that only say that the author gave no language."""


class Admonitions(Section):
    boxes: Many[Selector] = ()
    """Notes, warnings and the like. They become quotes."""
    titles: Many[Selector] = ()
    """Titles of boxes, examples and the like. They become bold lines."""


class Tabs(Section):
    labels: Many[Selector] = ()
    """Each label is moved to the top of its panel."""
    panels: Many[Selector] = ()
    """Panels stay although they are hidden."""


class Tasks(Section):
    boxes: Many[Selector] = ()
    """Checkboxes. One at the start of a list item makes it a task."""
    done: Many[Selector] = ()
    """The boxes that are ticked."""


class Grids(Section):
    """Tables that are one flat run of cells, which a style sheet lays out."""

    tables: Many[Selector] = ()
    """The element whose children are the cells."""
    headers: Many[Selector] = ()
    """The cells of the first row. Their number is the table's width."""


class Rename(Section):
    select: Many[Selector]
    to: Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*$")]
    """The tag that they are read as: `pre` for code, `div` for a line or a mere wrapper, `h1`."""


class HtmlRules(Section):
    detect: Many[Selector] = ()
    """Makes this file a theme: a page that matches any of these selectors was built with it."""
    detect_theme: bool = True
    """Whether a bundled theme is detected for each page, when no theme is extended."""
    main: Many[Selector] = ()
    """The page's content: the first selector that matches."""
    junk: Junk = Junk()
    """What is removed from the content."""
    keep: Many[Selector] = ()
    """What stays although a junk rule matches it."""
    hints: Hints = Hints()
    skip: dict[Word, Skip] = Field({})
    """Pages to leave out, by the name that is given as the reason. `{}` turns one off."""
    code: Code = Code()
    admonitions: Admonitions = Admonitions()
    tabs: Tabs = Tabs()
    tasks: Tasks = Tasks()
    grids: Grids = Grids()
    rename: Many[Rename] = ()
    """Elements whose tag does not say what they are."""
    footnotes: Many[Selector] = ()
    """The text of a footnote. Links to its id become footnote marks."""
    math: Many[Selector] = ()
    """Formulas. They become the TeX that they hold."""
    math_in_text: bool = False
    """Whether TeX between `\\(` and `\\)`, or `\\[` and `\\]`, in running text is a formula."""
    signatures: Many[Selector] = ()
    """API signatures. They become one code span."""

    def merged(self, nearer: Self) -> Self:
        return super().merged(nearer).model_copy(update={"main": nearer.main + self.main})
