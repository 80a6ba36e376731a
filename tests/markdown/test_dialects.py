import pytest

from atlasd.document import join_blocks
from atlasd.failure import ParseError, Reason
from atlasd.parsers.html import convert_fragment
from atlasd.parsers.markdown import convert


def text(source, mdx=False):
    return join_blocks(convert(source, mdx=mdx)).strip()


def rendered(html):
    return join_blocks(convert_fragment(html)).strip()


WARNING = rendered(
    '<div class="admonition warning"><p class="admonition-title">Warning</p>'
    "<p>Back <em>up</em>.</p>"
    '<pre><code class="language-sh">if a; then\n  b\nfi\n</code></pre></div><p>After.</p>'
)
BODY = "Back *up*.\n\n```sh\nif a; then\n  b\nfi\n```"


def prefixed(prefix, body=BODY):
    return "\n".join((prefix + line).rstrip() for line in body.split("\n"))


@pytest.mark.parametrize(
    "source",
    [
        f"!!! warning\n{prefixed('    ')}",
        f'!!! danger inline end "Warning"\n\n{prefixed(chr(9))}',
        f":::warning\n{BODY}\n:::",
        f"::: warning\n\n{BODY}\n\n:::",
        f":::tip[Warning]\n{BODY}\n:::",
        f":::tip Warning\n{BODY}\n:::",
        f"::: {{.callout-warning}}\n{BODY}\n:::",
        f"````{{warning}}\n:class: wide\n{BODY}\n````",
        f"/// warning\n{BODY}\n///",
        f"> [!WARNING]\n{prefixed('> ')}",
        f"<Warning>\n{prefixed('    ')}\n</Warning>",
        f'<Callout\n  type="warning"\n  icon={{<Icon size={{2}} />}}\n>\n'
        f"{prefixed('  ')}\n</Callout>",
        f"{{{{< hint warning >}}}}\n{BODY}\n{{{{< /hint >}}}}",
        f'{{{{% alert title="Warning" %}}}}\n{BODY}\n{{{{% /alert %}}}}',
        f'{{% hint style="warning" %}}\n{BODY}\n{{% endhint %}}',
    ],
)
def test_an_admonition_comes_out_as_its_rendered_twin(source):
    assert WARNING.startswith("> **Warning**")
    assert text(source + "\n\nAfter.") == WARNING


TABS = rendered(
    '<div><ul><li role="tab">Linux</li><li role="tab">Mac OS</li></ul>'
    '<div role="tabpanel"><ul><li>apt<ul><li>get</li></ul></li></ul></div>'
    '<div role="tabpanel"><p>brew</p></div></div>'
)


@pytest.mark.parametrize(
    "source",
    [
        '=== "Linux"\n\n    - apt\n      - get\n\n=== "Mac OS"\n    brew',
        "import Tabs from '@theme/Tabs';\nimport {\n  TabItem,\n} from '@theme/TabItem'\n\n"
        '<Tabs>\n  <TabItem label="Linux" default>\n    - apt\n      - get\n  </TabItem>\n'
        '  <TabItem value="m" label="Mac OS">brew</TabItem>\n</Tabs>',
        '{{< tabs "os" >}}\n{{< tab "Linux" >}}\n- apt\n  - get\n{{< /tab >}}\n'
        '{{< tab header="Mac OS" >}} brew {{< /tab >}}\n{{< /tabs >}}',
        "::::{tab-set}\n:::{tab-item} Linux\n- apt\n  - get\n:::\n"
        ":::{tab-item} Mac OS\nbrew\n:::\n::::",
    ],
)
@pytest.mark.parametrize("mdx", [False, True])
def test_tabs_come_out_as_their_rendered_twin(source, mdx):
    assert text(source, mdx) == TABS


@pytest.mark.parametrize(
    "source",
    [
        '???+ info "Why `x`?"\n    Because.',
        "::: details Why `x`?\nBecause.\n:::",
        "<details>\n<summary>Why <code>x</code>?</summary>\n\nBecause.\n\n</details>",
    ],
)
def test_details_come_out_as_their_rendered_twin(source):
    twin = "<details><summary>Why <code>x</code>?</summary><p>Because.</p></details>"
    assert text(source) == rendered(twin)


def test_boxes_nest_in_lists_and_in_each_other():
    source = (
        '1. Stop.\n\n    !!! note ""\n        Outer\n\n        !!! tip\n            Inner\n\n2. Go.'
    )
    assert (
        text(source) == "1. Stop.\n\n   > Outer\n   >\n   > > **Tip**\n   > >\n   > > Inner\n2. Go."
    )


def test_mdx_scripts_and_comments_show_nothing():
    source = (
        "import {a} from './a.js'\nexport const meta = {\n  b: ':)',\n\n  c: 2,\n}\n\n"
        "{/* one\n\ntwo */}\n\n<Chart data={[1, 2]} />\n\nimport taxes apply.{/* sic */}"
    )
    assert text(source, mdx=True) == "import taxes apply."


def test_components_leave_the_text_that_they_show():
    source = (
        '<Highlight color="red">Red</Highlight> is{" "}new <Badge text="2.0" />, see '
        '<Link to="/a">this</Link> and `<Badge />`.\n\n'
        '<LinkCard title="Next" href="/b" description="More." />'
    )
    assert text(source, mdx=True) == (
        "Red is new 2.0, see [this](/a) and `<Badge />`.\n\n[Next](/b) More."
    )


def test_indentation_is_not_code_in_mdx():
    inner = prefixed(" " * 8, "**Bold**\n\n```js\n  a\n```")
    source = "<div style={{gap: 1}}>\n    <div>\n" + inner + "\n    </div>\n</div>"
    assert text(source, mdx=True) == "**Bold**\n\n```js\n  a\n```"


def test_template_leftovers_become_what_they_stand_for():
    source = (
        '* TOC\n{:toc}\n\n[a]({{< relref "a.md" >}}) [b]({{ site.baseurl }}{% link b.md %})'
        '{:target="_blank"}\n{: .note }\n\n{% comment %}\nsecret\n{% endcomment %}\n'
        "{% raw %}\n{% highlight ruby %}\n  puts {{ x }}\n{% endhighlight %}\n{% endraw %}\n"
        '{{< figure src="c.png" alt="C" >}}'
    )
    assert text(source) == "[a](a.md) [b](b.md)\n\n```ruby\n  puts {{ x }}\n```\n\n![C](c.png)"


def test_a_formula_is_not_read_as_markdown():
    assert text("$$\na\n=\n- b\n$$") == "$$\na\n=\n- b\n$$"


@pytest.mark.parametrize(
    "source",
    [
        "import os from the standard library",
        "import React from 'react'",
        "export const is how a module offers a value",
        "Write {% if user %} or {{ name }} in a template.",
        "!!! Do not run this twice!",
        "::: shop.Basket",
        "Done :::",
        "> ```jsx\n> <Chart />\n> ```",
        "- ```jsx\n  <Chart />\n  ```",
    ],
)
def test_what_only_resembles_a_dialect_stays(source):
    assert text(source) == source


def test_indented_code_is_no_dialect():
    assert text("Write:\n\n    !!! note\n        <Chart />") == (
        "Write:\n\n```\n!!! note\n    <Chart />\n```"
    )


def test_a_box_that_is_never_closed_keeps_its_text():
    assert text(":::note\nOne.\n\nTwo.") == "> **Note**\n>\n> One.\n>\n> Two."


def test_absurd_nesting_is_refused():
    with pytest.raises(ParseError) as caught:
        convert(":::note\n" * 1000)
    assert caught.value.reason == Reason.TOO_COMPLEX


@pytest.mark.parametrize(
    "statement",
    [
        "export const Smile = () => (\n  <b>\n    It isn't :)\n\n    Or it's :(\n  </b>\n);",
        "export const meta = {\n  a: `x ) y`,\n\n  b: 1, // or }\n  /* ] */\n}",
        "export const sample = `\nfunction a() {\n}\n\n# no heading \\`\n`;",
    ],
)
def test_brackets_in_the_text_of_an_export_do_not_end_it(statement):
    assert text(f"{statement}\n\nAfter (it).", mdx=True) == "After (it)."


CODE = "function a() {\n  return <B>{`x`}</B>;\n\n}"
LITERAL = "{`" + CODE.replace("`", "\\`") + "`}"


@pytest.mark.parametrize("mdx", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        f'<CodeBlock language="jsx" title="a.js" showLineNumbers>\n  {LITERAL}\n</CodeBlock>',
        f'<CodeBlock\n  language="jsx"\n  title="a.js">{LITERAL}</CodeBlock>',
        f'<Code title="a.js" code={LITERAL} lang="jsx" mark={{[1]}} />',
    ],
)
def test_code_that_a_component_is_given_stays_as_it_is(source, mdx):
    expected = f'Before.\n\n```jsx title="a.js"\n{CODE}\n```\n\nAfter.'
    assert text(f"Before.\n\n{source}\n\nAfter.", mdx) == expected


@pytest.mark.parametrize(
    ("child", "code"),
    [
        ("npm i some_pkg &amp;&amp; ls", "npm i some_pkg && ls"),
        ("\n  if a; then\n    b\n  fi\n", "if a; then\n  b\nfi"),
        ("\n\n```sh\nls\n```\n\n", "ls"),
    ],
)
def test_plain_text_in_a_code_block_component_is_code(child, code):
    source = f'<CodeBlock language="sh">{child}</CodeBlock>\n\nAfter.'
    assert text(source, mdx=True) == f"```sh\n{code}\n```\n\nAfter."


@pytest.mark.parametrize("mdx", [True, False])
def test_tabs_in_fences_of_mdx_have_the_labels_that_their_set_lists(mdx):
    source = (
        "```mdx-code-block\nimport Tabs from '@theme/Tabs';\nimport Unused from 'x';\n\n"
        "<Tabs values={[\n  {label: 'Red Hat', value: 'rh'},\n]}>\n<TabItem value=\"rh\">\n```\n\n"
        "```sh\ndnf up\n```\n\n```mdx-code-block\n</TabItem>\n</Tabs>\n```\n\nAfter."
    )
    assert text(source, mdx) == "**Red Hat**\n\n```sh\ndnf up\n```\n\nAfter."


def test_a_fence_of_mdx_that_is_shown_as_code_stays():
    source = "````md\n```mdx-code-block\n<Tabs />\n```\n````"
    assert text(source, mdx=True) == source


def test_the_name_of_a_component_may_start_with_capitals():
    assert text("<UI.Button>Send</UI.Button> it.\n\n<APITable rows={a} />", mdx=True) == "Send it."
    assert "APIKey" in text("Send <APIKey> along.")


def test_a_line_of_classes_shows_nothing():
    assert text("Text.\n{ .annotate }\n\n{ .5, 1 } stays.") == "Text.\n\n{ .5, 1 } stays."


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(("mark", "indent"), [(":   ", "    "), (": ", "  "), (":\t", "\t")])
def test_a_definition_list_comes_out_as_its_rendered_twin(gap, mark, indent):
    source = f"`run`{gap}{mark}Starts.\n\n{prefixed(indent)}\n\n{mark}Or else.\n\nB{gap}{mark}Two."
    assert text(source) == rendered(
        "<dl><dt><code>run</code></dt><dd><p>Starts.</p><p>Back <em>up</em>.</p>"
        '<pre><code class="language-sh">if a; then\n  b\nfi\n</code></pre></dd>'
        "<dd>Or else.</dd><dt>B</dt><dd>Two.</dd></dl>"
    )


@pytest.mark.parametrize(
    "source",
    [
        "Une phrase sur\ndeux lignes\n: la suite.",
        "| a |\n| --- |\n| 1 |\n\n: A caption",
        "```sh\nterm\n: no-op\n```",
        "# Title\n\n: alone",
    ],
)
def test_a_colon_without_a_term_above_it_is_text(source):
    assert text(source) == source


def test_a_definition_may_run_on_unindented_and_the_next_term_follow_at_once():
    assert text("__A__\n: One\nline.\nB\n: Two.") == "__A__\n\nOne\nline.\n\n**B**\n\nTwo."
